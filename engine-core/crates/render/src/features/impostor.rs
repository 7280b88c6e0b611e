//! Objects of a few pixels, each drawn as a flat polygon. Culling has built the polygons, and one call draws them all.

use bytemuck::cast_slice;
use wgpu::{BufferUsages, VertexStepMode};

use crate::device::Gpu;
use crate::feature::{DrawContext, Feature, Frame};
use crate::lod::ImpostorVertex;
use crate::phase::{Output, Phase};
use crate::pipeline::{LIGHTING_WGSL, PipelineSpec, Pipelines, solid_fragment_entry, vertex_buffer};
use crate::stats::Stats;

const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout<'_>>; 1] = [vertex_buffer::<ImpostorVertex>(
    VertexStepMode::Vertex,
    &wgpu::vertex_attr_array![0 => Float32x3, 1 => Unorm8x4, 2 => Unorm8x4, 3 => Snorm8x4],
)];

struct Impostors {
    pipelines: Pipelines<Output>,
    /// This frame's polygons, or `None` if it has none.
    buffers: Option<Buffers>,
}

struct Buffers {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
}

pub fn create(gpu: &Gpu) -> impl Feature + use<> {
    let pipelines = Pipelines::new(gpu, "impostor", &[LIGHTING_WGSL, include_str!("impostor.wgsl")]);
    Impostors { pipelines, buffers: None }
}

impl Feature for Impostors {
    fn draws_in(&self, phase: Phase, _: &Frame<'_>) -> bool {
        phase == Phase::Opaque || phase.is_unlit()
    }

    fn prepare(&mut self, frame: &Frame<'_>) {
        let mesh = &frame.geometry.impostors;
        if mesh.count > 0 {
            self.buffers = Some(Buffers {
                vertices: frame.gpu.buffer("impostor vertices", BufferUsages::VERTEX, cast_slice(&mesh.vertices)),
                indices: frame.gpu.buffer("impostor indices", BufferUsages::INDEX, cast_slice(&mesh.indices)),
            });
        }
    }

    fn draw(&mut self, pass: &mut wgpu::RenderPass<'_>, context: &mut DrawContext<'_>) -> Stats {
        let list = context.list;
        let Some(buffers) = &self.buffers else { return Stats::default() };
        if list.impostor_count == 0 {
            return Stats::default();
        }
        let output = context.output();
        let describe = || PipelineSpec {
            vertex_buffers: &VERTEX_BUFFERS,
            ..PipelineSpec::new(output, "vertex_impostor", solid_fragment_entry(output))
        };
        pass.set_pipeline(self.pipelines.get(output, describe));
        pass.set_vertex_buffer(0, buffers.vertices.slice(..));
        pass.set_index_buffer(buffers.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(list.impostor_indices.clone(), 0, 0..1);
        let triangles = list.impostor_indices.len() / 3;
        Stats { draw_calls: 1, instances: list.impostor_count, triangles, ..Stats::default() }
    }

    fn free_unused(&mut self) {
        self.buffers = None;
    }
}
