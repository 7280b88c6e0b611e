//! Ground that is built from a LimTex, in chunks that each take as few triangles as will do.
//!
//! Every chunk is drawn from the same few lists of indices, and the shader looks up the heights. Where chunks at
//! different levels meet, a skirt hangs from each edge, as deep as the two can be off by, so no crack shows.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::cast_slice;
use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_level::scene::GroundScene;
use engine_level::terrain::relief;
use glam::{DAffine3, UVec2, Vec3Swizzles};
use wgpu::BufferUsages;

use crate::culling::{DrawList, GpuInstance, distance_from_eye};
use crate::device::Gpu;
use crate::feature::{DrawContext, Feature, Frame};
use crate::ground::{DrawnGround, Grounds};
use crate::lod::LodTolerance;
use crate::packing::edges_of;
use crate::phase::{Output, Phase};
use crate::pipeline::{GROUND_WGSL, INSTANCE_WGSL, LIGHTING_WGSL, PipelineSpec, Pipelines, solid_fragment_entry};
use crate::stats::Stats;
use crate::view::{Quality, ViewMode};

/// An index holds X and Y within the chunk, seven bits each, and this bit for the foot of a skirt.
const SKIRT_BIT: u32 = 1 << 14;
/// Ground that rises less than this in all has no cliff.
const LEAST_CLIFF: f64 = 1.0;

struct Terrain {
    pipelines: Pipelines<Variant>,
    /// Each is for a grid, and holds either its triangles or their edges.
    index_buffers: HashMap<(ChunkGrid, bool), IndexBuffer>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    output: Output,
    is_painted: bool,
    is_tinted: bool,
    is_ruled: bool,
    is_steep: bool,
    has_holes: bool,
    is_dug: bool,
    has_lines: bool,
    has_tint: bool,
    draws_lines: bool,
}

/// What decides a chunk's triangles. Chunks that agree in it are drawn together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct ChunkGrid {
    level: usize,
    cells: [u32; 2],
}

struct IndexBuffer {
    buffer: wgpu::Buffer,
    count: u32,
}

/// Some chunks of one zone's ground, which one call draws.
struct ChunkRun<'a> {
    scene: &'a Arc<GroundScene>,
    grid: ChunkGrid,
    instances: Range<u32>,
}

pub fn create(gpu: &Gpu) -> impl Feature + use<> {
    let sources = [LIGHTING_WGSL, INSTANCE_WGSL, GROUND_WGSL, include_str!("blend.wgsl"), include_str!("terrain.wgsl")];
    Terrain { pipelines: Pipelines::new(gpu, "terrain", &sources), index_buffers: HashMap::new() }
}

impl Feature for Terrain {
    fn draws_in(&self, phase: Phase, _: &Frame<'_>) -> bool {
        phase == Phase::Ground || phase.is_unlit()
    }

    /// Each zone counts as one instance in the result.
    fn draw(&mut self, pass: &mut wgpu::RenderPass<'_>, context: &mut DrawContext<'_>) -> Stats {
        let gpu = context.frame.gpu;
        let (runs, instances) = runs_in_view(context.list, &context.resources.grounds, context.frame);
        if runs.is_empty() {
            return Stats::default();
        }
        let instances = gpu.buffer("terrain chunks", BufferUsages::VERTEX, cast_slice(&instances));
        pass.set_vertex_buffer(0, instances.slice(..));

        let mut stats = Stats { draw_calls: runs.len(), ..Stats::default() };
        for runs_of_zone in runs.chunk_by(|left, right| left.scene == right.scene) {
            let scene = runs_of_zone[0].scene;
            let Some(group) = context.resources.ground_bind_group(gpu, scene) else { continue };
            let Some(variant) = context.resources.grounds.drawn(scene).map(|drawn| Variant::of(context, drawn)) else {
                continue;
            };
            pass.set_bind_group(1, &group, &[]);
            stats.instances += 1;
            stats.triangles += self.draw_runs(pass, context, variant, runs_of_zone) / 3;
            if context.output().is_scene() && context.frame.view.mode == ViewMode::Wireframe {
                self.draw_runs(pass, context, Variant { draws_lines: true, ..variant }, runs_of_zone);
            }
        }
        stats
    }
}

impl Terrain {
    /// Gives how many indices it drew.
    fn draw_runs(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        context: &DrawContext<'_>,
        variant: Variant,
        runs: &[ChunkRun<'_>],
    ) -> usize {
        pass.set_pipeline(self.pipelines.get(variant, || variant.spec(&context.resources.grounds.bindings.layout)));
        let mut drawn = 0;
        for run in runs {
            let new = || IndexBuffer::new(context.frame.gpu, run.grid, variant.draws_lines);
            let indices = self.index_buffers.entry((run.grid, variant.draws_lines)).or_insert_with(new);
            pass.set_index_buffer(indices.buffer.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..indices.count, 0, run.instances.clone());
            drawn += indices.count as usize * run.instances.len();
        }
        drawn
    }
}

impl Variant {
    fn of(context: &DrawContext<'_>, drawn: &DrawnGround) -> Self {
        let ground = &drawn.loaded.ground;
        let is_scene = context.output().is_scene();
        // Ground whose heights are unknown keeps the colour that says so.
        let has_look = is_scene && ground.unknown.is_none();
        Self {
            output: context.output(),
            is_painted: has_look && drawn.is_painted(),
            is_tinted: has_look && drawn.is_tinted(),
            is_ruled: has_look && !drawn.loaded.blend.rules.is_empty(),
            is_steep: is_scene && ground.bounds.max.y - ground.bounds.min.y > LEAST_CLIFF,
            has_holes: ground.holes.is_some(),
            is_dug: drawn.loaded.dug_to.is_some(),
            has_lines: context.shows_ground_lines(),
            has_tint: context.shows_ground_tint(),
            draws_lines: false,
        }
    }

    fn spec(self, ground_layout: &wgpu::BindGroupLayout) -> PipelineSpec<'_> {
        let fragment_entry = if self.draws_lines { "fragment_line" } else { solid_fragment_entry(self.output) };
        PipelineSpec {
            bind_groups: vec![Some(ground_layout)],
            options: vec![
                ("PAINTED", self.is_painted),
                ("TINTED", self.is_tinted),
                ("RULED", self.is_ruled),
                ("STEEP", self.is_steep),
                ("HOLES", self.has_holes),
                ("DUG", self.is_dug),
                ("GROUND_LINES", self.has_lines),
                ("GROUND_TINT", self.has_tint),
                ("GLOSSY", self.output.shading().is_some_and(|shading| shading.quality == Quality::High)),
                ("LINES", self.draws_lines),
            ],
            vertex_buffers: &[GpuInstance::LAYOUT],
            culls_back_faces: !self.has_holes,
            draws_lines: self.draws_lines,
            ..PipelineSpec::new(self.output, "vertex_chunk", fragment_entry)
        }
    }
}

/// The chunks to draw, and the instances that their runs point into.
fn runs_in_view<'a>(list: &'a DrawList, grounds: &Grounds, frame: &Frame<'_>) -> (Vec<ChunkRun<'a>>, Vec<GpuInstance>) {
    let tolerance = LodTolerance::new(frame.view, frame.target);
    let mut runs = Vec::new();
    let mut instances = Vec::new();
    for ground in &list.grounds {
        let Some(drawn) = grounds.drawn(&ground.scene) else { continue };
        let image_to_eye = ground.zone_to_eye * drawn.image_to_zone();
        let mut chunks = chunks_in_view(drawn, &image_to_eye, list, tolerance);
        chunks.sort_by_key(|(grid, _)| *grid);
        for alike in chunks.chunk_by(|left, right| left.0 == right.0) {
            let first = instances.len() as u32;
            for (_, corner) in alike {
                // Ground is neither turned nor sheared, which leaves room in its matrix for the chunk's corner and
                // level, and for how much deeper the skirt of a summary must be.
                let mut instance = GpuInstance::new(image_to_eye.as_affine3a(), ground.footprint);
                instance.rows[0].y = corner.x as f32;
                instance.rows[2].y = corner.y as f32;
                instance.rows[1].x = alike[0].0.level as f32;
                instance.rows[1].z = 2.0 * drawn.error as f32;
                instances.push(instance);
            }
            runs.push(ChunkRun { scene: &ground.scene, grid: alike[0].0, instances: first..instances.len() as u32 });
        }
    }
    (runs, instances)
}

/// The grid and the first pixel of each chunk of a zone that is in view.
fn chunks_in_view(
    drawn: &DrawnGround,
    image_to_eye: &DAffine3,
    list: &DrawList,
    tolerance: LodTolerance,
) -> Vec<(ChunkGrid, UVec2)> {
    let in_image = |pixel: UVec2, height: f32| pixel.as_dvec2().extend(height.into()).xzy();
    let mut chunks = Vec::new();
    for chunk in &drawn.chunks {
        let [lowest, highest] = chunk.extremes;
        let corners = [in_image(chunk.corner, lowest), in_image(chunk.corner + chunk.cells, highest)];
        let mut bounds = Bounds::around(corners).transformed(image_to_eye);
        if let Some(level) = drawn.loaded.dug_to {
            let from_eye = image_to_eye.translation.y - drawn.loaded.height_range()[0] + level;
            bounds.min.y = bounds.min.y.min(from_eye);
        }
        if list.frustum.touches_box_closely(&bounds) && !list.horizon.hides(&bounds) {
            let max_error = tolerance.at(distance_from_eye(&bounds)) / image_to_eye.y_axis.length();
            let grid = ChunkGrid { level: chunk.level_within(max_error as f32), cells: chunk.cells.to_array() };
            chunks.push((grid, chunk.corner));
        }
    }
    chunks
}

impl IndexBuffer {
    fn new(gpu: &Gpu, grid: ChunkGrid, holds_edges: bool) -> Self {
        let cells = UVec2::from(grid.cells);
        let index_of = |pixel: UVec2| pixel.x | pixel.y << 7;
        let is_on_edge =
            |from: UVec2, to: UVec2| (from.cmpeq(to) & (from.cmpeq(UVec2::ZERO) | from.cmpeq(cells))).any();
        let mut indices = Vec::new();
        for [a, b, c] in relief::triangles(cells, grid.level) {
            indices.extend([a, b, c].map(index_of));
            for (from, to) in [(a, b), (b, c), (c, a)] {
                if is_on_edge(from, to) {
                    let from = index_of(from);
                    let to = index_of(to);
                    indices.extend([to, from, from | SKIRT_BIT, to, from | SKIRT_BIT, to | SKIRT_BIT]);
                }
            }
        }
        if holds_edges {
            indices = edges_of(&indices);
        }
        let buffer = gpu.buffer("terrain indices", BufferUsages::INDEX, cast_slice(&indices));
        Self { buffer, count: indices.len() as u32 }
    }
}
