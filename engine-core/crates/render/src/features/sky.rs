//! The sky, with its sun, moon, stars and clouds, wherever nothing else was drawn.

use crate::device::Gpu;
use crate::feature::{DrawContext, Feature, Frame};
use crate::phase::{Output, Phase};
use crate::pipeline::{LIGHTING_WGSL, PipelineSpec, Pipelines};
use crate::stats::Stats;

struct Sky {
    /// Each is for an output, and for the sky of the night or of the day.
    pipelines: Pipelines<(Output, bool)>,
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
        let is_night = context.frame.lighting.towards_sun.y < 0.0;
        let describe = || PipelineSpec {
            options: vec![("NIGHT_SKY", is_night)],
            writes_depth: false,
            ..PipelineSpec::new(output, "vertex_sky", "fragment_sky")
        };
        pass.set_pipeline(self.pipelines.get((output, is_night), describe));
        pass.draw(0..3, 0..1);
        Stats { draw_calls: 1, ..Stats::default() }
    }
}
