//! The sky, with its sun and clouds, wherever nothing else was drawn.

use crate::device::Gpu;
use crate::feature::{DrawContext, Feature, Frame};
use crate::phase::{Output, Phase};
use crate::pipeline::{LIGHTING_WGSL, PipelineSpec, Pipelines};
use crate::stats::Stats;

struct Sky {
    pipelines: Pipelines<Output>,
}

pub fn create(gpu: &Gpu) -> impl Feature + use<> {
    Sky { pipelines: Pipelines::new(gpu, "sky", &[LIGHTING_WGSL, include_str!("sky.wgsl")]) }
}

impl Feature for Sky {
    fn draws_in(&self, phase: Phase, frame: &Frame<'_>) -> bool {
        phase == Phase::Background && frame.view.sky
    }

    fn draw(&mut self, pass: &mut wgpu::RenderPass<'_>, context: &mut DrawContext<'_>) -> Stats {
        let output = context.output();
        let describe =
            || PipelineSpec { writes_depth: false, ..PipelineSpec::new(output, "vertex_sky", "fragment_sky") };
        pass.set_pipeline(self.pipelines.get(output, describe));
        pass.draw(0..3, 0..1);
        Stats { draw_calls: 1, ..Stats::default() }
    }
}
