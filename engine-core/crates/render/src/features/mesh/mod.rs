//! Models, still or skinned, drawn with instancing. A zone's ground is drawn here too if it has a model.
//!
//! Culling has sorted the instances into runs of one model. Each part of that model is one draw call, with the pipeline
//! that its material needs, which `variant` chooses.

mod variant;

use bytemuck::cast_slice;
use engine_assets::model::Material;
use glam::Vec3;

use crate::culling::MeshRun;
use crate::device::Gpu;
use crate::feature::{DrawContext, Feature, Frame};
use crate::phase::Phase;
use crate::pipeline::{GROUND_WGSL, INSTANCE_WGSL, LIGHTING_WGSL, Pipelines};
use crate::resources::GpuModel;
use crate::stats::Stats;
use crate::view::ViewMode;
use variant::{AlphaMode, Variant};

struct Meshes {
    pipelines: Pipelines<Variant>,
    /// This frame's instances.
    instances: Option<wgpu::Buffer>,
}

pub fn create(gpu: &Gpu) -> impl Feature + use<> {
    let own = [include_str!("material.wgsl"), include_str!("vertices.wgsl"), include_str!("mesh.wgsl")];
    let sources = [[LIGHTING_WGSL, INSTANCE_WGSL, GROUND_WGSL], own];
    Meshes { pipelines: Pipelines::new(gpu, "mesh", sources.as_flattened()), instances: None }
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
            Phase::SunShadow | Phase::LampShadow | Phase::Prepass | Phase::SelectedMask | Phase::HoveredMask => {
                &list.meshes
            }
            Phase::Background | Phase::WaterDepth | Phase::Water | Phase::Overlay => &[],
        };
        let mut stats = Stats::default();
        for run in runs {
            stats += self.draw_run(pass, context, run);
            // An instance with transparent parts was counted with its opaque ones.
            if context.phase != Phase::Transparent {
                stats.instances += run.instances.len();
            }
        }
        stats
    }

    fn free_unused(&mut self) {
        self.instances = None;
    }
}

impl Meshes {
    /// Draws those of a run's parts that belong in the phase.
    fn draw_run(&mut self, pass: &mut wgpu::RenderPass<'_>, context: &mut DrawContext<'_>, run: &MeshRun) -> Stats {
        let gpu = context.frame.gpu;
        let Some(instances) = &self.instances else { return Stats::default() };
        let Some(uploaded) = context.resources.model(gpu, &run.model) else { return Stats::default() };
        if context.shows_ground_tint()
            && let Some(scene) = &run.tinted_ground
        {
            pass.set_bind_group(1, &context.resources.grounds.tint_bind_group(gpu, scene), &[]);
        }
        pass.set_vertex_buffer(0, uploaded.vertices.slice(..));
        pass.set_vertex_buffer(1, instances.slice(..));
        if let Some(skin_weights) = &uploaded.skin_weights {
            pass.set_vertex_buffer(2, skin_weights.slice(..));
        }
        let stats = self.draw_parts(pass, context, run, &uploaded, false);
        let mode = context.frame.view.mode;
        let has_edges = mode == ViewMode::Wireframe || (mode == ViewMode::Colliders && !run.flags.is_ground);
        if has_edges && context.output().is_scene() {
            self.draw_parts(pass, context, run, &uploaded, true);
        }
        stats
    }

    fn draw_parts(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        context: &DrawContext<'_>,
        run: &MeshRun,
        uploaded: &GpuModel,
        draws_lines: bool,
    ) -> Stats {
        let (indices, factor) =
            if draws_lines { (uploaded.edges(context.frame.gpu, &run.model), 2) } else { (&uploaded.indices, 1) };
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        let mut stats = Stats::default();
        for index in run.parts.clone() {
            let part = &run.model.parts[index];
            if !belongs_in(context.phase, &part.material) {
                continue;
            }
            let variant = Variant::of(context, run, &part.material, draws_lines);
            pass.set_pipeline(self.pipelines.get(variant, || variant.spec(context.resources)));
            pass.set_bind_group(2, &uploaded.materials[index], &[]);
            pass.draw_indexed(part.indices.start * factor..part.indices.end * factor, 0, run.instances.clone());
            stats.draw_calls += 1;
            stats.triangles += part.indices.len() / 3 * run.instances.len();
        }
        stats
    }
}

/// Whether a part is drawn in a phase. Blended parts are outlined, but cast no shadow.
fn belongs_in(phase: Phase, material: &Material) -> bool {
    let is_blended = AlphaMode::of(material) == AlphaMode::Blend;
    // What glows all over is a bulb or a flame, and may have a lamp inside it.
    let is_bulb = || material.emissive.cmpge(Vec3::splat(0.5)).any() && material.emissive_texture.image.is_none();
    match phase {
        Phase::SunShadow | Phase::Prepass | Phase::Opaque | Phase::Ground => !is_blended,
        Phase::LampShadow => !is_blended && !is_bulb(),
        Phase::Transparent => is_blended,
        Phase::SelectedMask | Phase::HoveredMask => true,
        Phase::Background | Phase::WaterDepth | Phase::Water | Phase::Overlay => false,
    }
}
