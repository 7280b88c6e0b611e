//! The line around selected and hovered things. Other features draw their shapes into a mask, whose edges this finds.

use engine_level::prelude::*;
use engine_level::scene::bounds_of;
use glam::{DVec2, UVec2};

use crate::device::{Gpu, UNFILTERED_TEXTURE};
use crate::feature::{DrawContext, Feature, Frame};
use crate::phase::{Output, Phase};
use crate::pipeline::{PipelineSpec, Pipelines};
use crate::stats::Stats;

/// How many pixels past the box around the outlined things the line can lie.
const MARGIN: f64 = 8.0;

struct Outline {
    pipelines: Pipelines<Output>,
    mask_layout: wgpu::BindGroupLayout,
}

pub fn create(gpu: &Gpu) -> impl Feature + use<> {
    Outline {
        pipelines: Pipelines::new(gpu, "outline", &[include_str!("outline.wgsl")]),
        mask_layout: gpu.bind_group_layout("outline mask", &[UNFILTERED_TEXTURE]),
    }
}

impl Feature for Outline {
    fn draws_in(&self, phase: Phase, frame: &Frame<'_>) -> bool {
        phase == Phase::Overlay && frame.has_outlines
    }

    fn draw(&mut self, pass: &mut wgpu::RenderPass<'_>, context: &mut DrawContext<'_>) -> Stats {
        let Frame { gpu, target, .. } = context.frame;
        let output = context.output();
        let describe = || PipelineSpec {
            bind_groups: vec![Some(&self.mask_layout)],
            blends: true,
            ..PipelineSpec::new(output, "vertex_full_screen", "fragment_outline")
        };
        pass.set_pipeline(self.pipelines.get(output, describe));
        let mask = wgpu::BindingResource::TextureView(&target.outline_mask);
        pass.set_bind_group(1, &gpu.bind_group("outline mask", &self.mask_layout, &[mask]), &[]);

        // Searching the whole picture for edges is slow on a software driver.
        let (corner, size) = outlined_area(context.frame);
        pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
        pass.draw(0..3, 0..1);
        pass.set_scissor_rect(0, 0, target.size[0], target.size[1]);
        Stats { draw_calls: 1, ..Stats::default() }
    }
}

/// The corner and size of the rectangle of pixels that an outline can touch.
fn outlined_area(frame: &Frame<'_>) -> (UVec2, UVec2) {
    let size = UVec2::from(frame.target.size);
    let outlined = frame.content.selected.iter().chain(frame.content.hovered).cloned();
    let mut low = DVec2::INFINITY;
    let mut high = DVec2::NEG_INFINITY;
    for corner in bounds_of(outlined).corners() {
        let Some(point) = frame.view.camera.project(corner, frame.target.aspect()) else {
            // The box reaches behind the eye.
            return (UVec2::ZERO, size);
        };
        let pixel = (point * DVec2::new(0.5, -0.5) + 0.5) * size.as_dvec2();
        low = low.min(pixel - MARGIN);
        high = high.max(pixel + MARGIN);
    }
    let low = low.as_uvec2().min(size);
    let high = high.as_uvec2().min(size);
    (low, high.saturating_sub(low))
}
