//! Bloom: a glow around lamps, the sun and whatever else is far brighter than white.

use wgpu::BindingResource;

use crate::device::{Gpu, SAMPLER, TEXTURE};
use crate::feature::{Feature, Frame, Moment, Recorder};
use crate::phase::Output;
use crate::pipeline::{PipelineSpec, Pipelines};

/// One pass of the effect.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Bright,
    Down,
    Up,
    Glow,
}

struct Bloom {
    pipelines: Pipelines<Step>,
    source_layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
}

pub fn create(gpu: &Gpu) -> impl Feature + use<> {
    Bloom {
        pipelines: Pipelines::new(gpu, "bloom", &[include_str!("bloom.wgsl")]),
        source_layout: gpu.bind_group_layout("bloom", &[TEXTURE, SAMPLER]),
        sampler: gpu.linear_sampler("bloom", [wgpu::AddressMode::ClampToEdge; 2]),
    }
}

impl Feature for Bloom {
    fn record_passes(&mut self, moment: Moment, recorder: &mut Recorder<'_>, frame: &Frame<'_>) {
        let Some(effects) = &frame.target.effects else { return };
        // A glow cannot lie over a background that is transparent.
        if moment != Moment::AfterScene || !frame.view.mode.is_lit() || !frame.view.sky {
            return;
        }
        let levels = &effects.bloom;
        let mut steps = vec![(Step::Bright, &frame.target.colour, &levels[0])];
        steps.extend(levels.windows(2).map(|pair| (Step::Down, &pair[0], &pair[1])));
        steps.extend(levels.windows(2).rev().map(|pair| (Step::Up, &pair[1], &pair[0])));
        steps.push((Step::Glow, &levels[0], &frame.target.colour));
        for (step, source, result) in steps {
            let (entry, blends) = match step {
                Step::Bright => ("fragment_bright", false),
                Step::Down => ("fragment_down", false),
                Step::Up => ("fragment_up", true),
                Step::Glow => ("fragment_glow", true),
            };
            let describe = || PipelineSpec {
                bind_groups: vec![Some(&self.source_layout)],
                blends,
                ..PipelineSpec::new(Output::Texture(result.texture().format()), "vertex_bloom", entry)
            };
            let resources = [BindingResource::TextureView(source), BindingResource::Sampler(&self.sampler)];
            let group = frame.gpu.bind_group("bloom", &self.source_layout, &resources);
            recorder.draw_full_screen("bloom", result, self.pipelines.get(step, describe), &group);
        }
    }
}
