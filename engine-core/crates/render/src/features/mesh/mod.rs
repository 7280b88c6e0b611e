//! Models, still or skinned, drawn with instancing. A zone's ground is drawn here too if it has a model.
//!
//! Culling has sorted the instances into runs of one model. Each part of that model is one draw call, with the pipeline
//! that its material needs. `variant` chooses that pipeline, and `upload` keeps the models on the GPU.

mod upload;
mod variant;

use bytemuck::cast_slice;

use crate::culling::MeshRun;
use crate::device::Gpu;
use crate::feature::{DrawContext, Feature, Frame};
use crate::phase::Phase;
use crate::pipeline::{GROUND_WGSL, INSTANCE_WGSL, LIGHTING_WGSL, Pipelines};
use crate::stats::Stats;
use upload::GpuModels;
use variant::{AlphaMode, Variant};

struct Meshes {
    pipelines: Pipelines<Variant>,
    models: GpuModels,
    /// This frame's instances.
    instances: Option<wgpu::Buffer>,
}

pub fn create(gpu: &Gpu) -> impl Feature + use<> {
    let sources = [LIGHTING_WGSL, INSTANCE_WGSL, GROUND_WGSL, include_str!("mesh.wgsl")];
    Meshes { pipelines: Pipelines::new(gpu, "mesh", &sources), models: GpuModels::new(gpu), instances: None }
}

impl Feature for Meshes {
    fn draws_in(&self, phase: Phase, _: &Frame<'_>) -> bool {
        matches!(phase, Phase::Opaque | Phase::Ground | Phase::Transparent) || phase.is_unlit()
    }

    fn prepare(&mut self, frame: &Frame<'_>) {
        let instances = cast_slice(&frame.geometry.instances);
        self.instances = Some(frame.gpu.buffer("mesh instances", wgpu::BufferUsages::VERTEX, instances));
    }

    fn draw(&mut self, pass: &mut wgpu::RenderPass<'_>, context: &mut DrawContext<'_>) -> Stats {
        let list = context.list;
        let runs = match context.phase {
            Phase::Opaque => list.object_meshes(),
            Phase::Ground => list.ground_meshes(),
            Phase::Transparent => &list.transparent_parts,
            Phase::Shadow | Phase::SelectedMask | Phase::HoveredMask => &list.meshes,
            Phase::Background | Phase::Overlay => &[],
        };
        let mut stats = Stats::default();
        for run in runs {
            stats = stats + self.draw_run(pass, context, run);
            // An instance with transparent parts was counted with its opaque ones.
            if context.phase != Phase::Transparent {
                stats.instances += run.instances.len();
            }
        }
        stats
    }

    fn free_unused(&mut self) {
        self.instances = None;
        self.models.free_unused();
    }
}

impl Meshes {
    /// Draws those of a run's parts that belong in the phase.
    fn draw_run(&mut self, pass: &mut wgpu::RenderPass<'_>, context: &mut DrawContext<'_>, run: &MeshRun) -> Stats {
        let gpu = context.frame.gpu;
        let mut stats = Stats::default();
        let Some(instances) = &self.instances else { return stats };
        let Some(uploaded) = self.models.get(gpu, &mut context.resources.textures, &run.model) else { return stats };
        if context.shows_ground_tint()
            && let Some(scene) = &run.tinted_ground
        {
            pass.set_bind_group(1, &context.resources.ground_bind_group(gpu, scene), &[]);
        }
        pass.set_index_buffer(uploaded.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.set_vertex_buffer(0, uploaded.vertices.slice(..));
        pass.set_vertex_buffer(1, instances.slice(..));
        if let Some(skin_weights) = &uploaded.skin_weights {
            pass.set_vertex_buffer(2, skin_weights.slice(..));
        }
        for index in run.parts.clone() {
            let part = &run.model.parts[index];
            if !belongs_in(context.phase, AlphaMode::of(&part.material)) {
                continue;
            }
            let variant = Variant::of(context, run, &part.material);
            let describe = || variant.spec(&context.resources.grounds.layout, &self.models.material_layout);
            pass.set_pipeline(self.pipelines.get(variant, describe));
            pass.set_bind_group(2, &uploaded.materials[index], &[]);
            pass.draw_indexed(part.indices.clone(), 0, run.instances.clone());
            stats.draw_calls += 1;
            stats.triangles += part.indices.len() / 3 * run.instances.len();
        }
        stats
    }
}

/// Whether a part is drawn in a phase. Blended parts are outlined, but cast no shadow.
fn belongs_in(phase: Phase, alpha: AlphaMode) -> bool {
    match phase {
        Phase::Shadow | Phase::Opaque | Phase::Ground => alpha != AlphaMode::Blend,
        Phase::Transparent => alpha == AlphaMode::Blend,
        Phase::SelectedMask | Phase::HoveredMask => true,
        Phase::Background | Phase::Overlay => false,
    }
}
