//! Objects that are drawn as water. Its colour goes by how far behind it the solid things are, which it reads from
//! their depth. Where a river runs into other water, only the nearer of the two is drawn, or both would be blended.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable, cast_slice};
use engine_assets::model::{Material, Vertex};
use engine_level::lighting::linear;
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use wgpu::VertexStepMode;

use crate::culling::WaterSurface;
use crate::device::{Gpu, UNFILTERED_TEXTURE};
use crate::feature::{DrawContext, Feature, Frame};
use crate::packing::affine_rows;
use crate::phase::{Output, Phase};
use crate::pipeline::{LIGHTING_WGSL, PipelineSpec, Pipelines, vertex_buffer};
use crate::stats::Stats;

/// Every layer of ripples repeats within this distance, so a drift that starts again there shows no jump.
const RIPPLE_PERIOD: f64 = 50.0;

/// `WaterInstance` in water.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct WaterInstance {
    rows: [Vec4; 3],
    /// How far the flow has carried the ripples along the world's X and Z.
    drift: Vec2,
    clarity: f32,
    ripples: f32,
    colour: Vec3,
    /// How fast it flows along its own course.
    current: f32,
}

const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout<'_>>; 2] = [
    vertex_buffer::<Vertex>(
        VertexStepMode::Vertex,
        &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2],
    ),
    vertex_buffer::<WaterInstance>(
        VertexStepMode::Instance,
        &wgpu::vertex_attr_array![4 => Float32x4, 5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Float32x4],
    ),
];

/// What tells one pipeline from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    output: Output,
    may_overlap: bool,
    follows_course: bool,
}

struct Water {
    pipelines: Pipelines<Variant>,
    depth_layout: wgpu::BindGroupLayout,
}

pub fn create(gpu: &Gpu) -> impl Feature + use<> {
    Water {
        pipelines: Pipelines::new(gpu, "water", &[LIGHTING_WGSL, include_str!("water.wgsl")]),
        depth_layout: gpu.bind_group_layout("depth behind water", &[UNFILTERED_TEXTURE; 2]),
    }
}

impl Feature for Water {
    fn draws_in(&self, phase: Phase, frame: &Frame<'_>) -> bool {
        matches!(phase, Phase::Water | Phase::WaterDepth) && frame.has_water
    }

    fn draw(&mut self, pass: &mut wgpu::RenderPass<'_>, context: &mut DrawContext<'_>) -> Stats {
        let Frame { gpu, target, view, .. } = context.frame;
        let output = context.output();
        let may_overlap = context.frame.has_river;
        if output.is_scene() {
            let nearest_water = if may_overlap { target.water_depth(gpu) } else { target.solid_depth() };
            let depths = [target.solid_depth(), nearest_water].map(wgpu::BindingResource::TextureView);
            pass.set_bind_group(1, &gpu.bind_group("depth behind water", &self.depth_layout, &depths), &[]);
        }

        let mut stats = Stats { instances: context.list.waters.len(), ..Stats::default() };
        for alike in context.list.waters.chunk_by(|left, right| Arc::ptr_eq(&left.model, &right.model)) {
            let model = &alike[0].model;
            let Some(uploaded) = context.resources.model(gpu, model) else { continue };
            let variant = Variant { output, may_overlap, follows_course: alike[0].water.follows_course };
            pass.set_pipeline(self.pipelines.get(variant, || variant.describe(&self.depth_layout)));
            pass.set_index_buffer(uploaded.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.set_vertex_buffer(0, uploaded.vertices.slice(..));
            for part in &model.parts {
                let colour = mean_colour(&part.material);
                let instances: Vec<_> =
                    alike.iter().map(|surface| WaterInstance::new(surface, colour, view.time)).collect();
                let buffer = gpu.buffer("water instances", wgpu::BufferUsages::VERTEX, cast_slice(&instances));
                pass.set_vertex_buffer(1, buffer.slice(..));
                pass.draw_indexed(part.indices.clone(), 0, 0..instances.len() as u32);
                stats.draw_calls += 1;
                stats.triangles += part.indices.len() / 3 * instances.len();
            }
        }
        stats
    }
}

impl Variant {
    fn describe(self, depth_layout: &wgpu::BindGroupLayout) -> PipelineSpec<'_> {
        let spec = |fragment_entry| PipelineSpec {
            vertex_buffers: &VERTEX_BUFFERS,
            ..PipelineSpec::new(self.output, "vertex_water", fragment_entry)
        };
        if !self.output.is_scene() {
            return spec("fragment_water_depth");
        }
        PipelineSpec {
            bind_groups: vec![Some(depth_layout)],
            options: vec![
                ("GLOSSY", true),
                ("REFLECTS_CLOUDS", true),
                ("MAY_OVERLAP", self.may_overlap),
                ("FOLLOWS_COURSE", self.follows_course),
            ],
            blends: true,
            writes_depth: false,
            ..spec("fragment_water")
        }
    }
}

impl WaterInstance {
    fn new(surface: &WaterSurface, colour: Vec3, time: f64) -> Self {
        let WaterSurface { to_eye, water, tint, .. } = surface;
        let (right, ahead) = (water.flow_direction as f32).to_radians().sin_cos();
        let axes = [to_eye.x_axis, to_eye.z_axis].map(|axis| axis.xz().normalize_or_zero());
        let flow = (axes[0] * right + axes[1] * ahead) * if water.follows_course { 0.0 } else { water.flow as f32 };
        Self {
            rows: affine_rows((*to_eye).into()),
            drift: (flow.as_dvec2() * time).map(|along| along.rem_euclid(RIPPLE_PERIOD)).as_vec2(),
            clarity: water.clarity as f32,
            ripples: water.ripples as f32,
            colour: colour * linear(tint.0),
            current: water.flow as f32,
        }
    }
}

/// A material's colour, with the mean of its texture.
fn mean_colour(material: &Material) -> Vec3 {
    let last_pixel = material.texture.image.as_ref().and_then(|image| image.preview.last()?.pixels().next());
    material.colour.truncate() * last_pixel.map_or(Vec3::ONE, |pixel| linear([pixel[0], pixel[1], pixel[2]]))
}
