//! Ambient occlusion: less of the sky's light in corners and under things. It is measured from the depth prepass, and
//! the scene's shaders then look it up.

use crate::device::{Gpu, UNFILTERED_TEXTURE};
use crate::feature::{Feature, Frame, Moment, Recorder};
use crate::phase::Output;
use crate::pipeline::{PipelineSpec, Pipelines};

struct Occlusion {
    /// The key is the fragment entry point.
    pipelines: Pipelines<&'static str>,
    source_layout: wgpu::BindGroupLayout,
}

pub fn create(gpu: &Gpu) -> impl Feature + use<> {
    Occlusion {
        pipelines: Pipelines::new(gpu, "occlusion", &[include_str!("occlusion.wgsl")]),
        source_layout: gpu.bind_group_layout("occlusion", &[UNFILTERED_TEXTURE]),
    }
}

impl Feature for Occlusion {
    fn record_passes(&mut self, moment: Moment, recorder: &mut Recorder<'_>, frame: &Frame<'_>) {
        let Some(effects) = &frame.target.effects else { return };
        if moment != Moment::AfterPrepass || !frame.shading.has_occlusion {
            return;
        }
        for (entry, source, result) in [
            ("fragment_measure", frame.target.solid_depth(), &effects.raw_occlusion),
            ("fragment_blur", &effects.raw_occlusion, &effects.occlusion),
        ] {
            let describe = || PipelineSpec {
                bind_groups: vec![Some(&self.source_layout)],
                ..PipelineSpec::new(Output::Texture(result.texture().format()), "vertex_full_screen", entry)
            };
            let source = [wgpu::BindingResource::TextureView(source)];
            let group = frame.gpu.bind_group("occlusion", &self.source_layout, &source);
            recorder.draw_full_screen("occlusion", result, self.pipelines.get(entry, describe), &group);
        }
    }
}
