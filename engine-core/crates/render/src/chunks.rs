//! The triangles of ground that has no model, and how few of them will do.
//!
//! Every chunk is drawn from the same few lists of indices, and the shader looks up the heights. Where chunks at
//! different levels meet, a skirt hangs from each edge, as deep as the two can be off by, so no crack shows.

use std::collections::HashMap;

use engine_level::terrain::relief::triangles;
use glam::{DVec3, UVec2};

use super::{Gpu, View};

/// How many pixels a drawn height may be off by.
const TOLERANCE: f64 = 1.0;
/// An index holds X and Y within the chunk, seven bits each, and this bit for the foot of a skirt.
const SKIRT: u32 = 1 << 14;

/// How far off the ground may be drawn: so much, and so much more for each unit of distance.
#[derive(Clone, Copy, Default)]
pub struct Slack([f64; 2]);

impl Slack {
    pub fn new(view: &View, pixels_high: u32) -> Self {
        let at = |depth| 2.0 * view.camera.half_picture(depth, 1.0).y / f64::from(pixels_high) * TOLERANCE;
        if view.lod { Self([at(0.0), at(1.0) - at(0.0)]) } else { Self::default() }
    }

    /// `nearest` is relative to the eye.
    pub fn at(self, nearest: DVec3) -> f64 {
        self.0[0] + self.0[1] * nearest.length()
    }

    pub fn skirt(self) -> [f32; 2] {
        self.0.map(|it| (it * 2.5) as f32)
    }
}

/// By a chunk's cells and level.
#[derive(Default)]
pub struct ChunkIndices(HashMap<(UVec2, usize), (wgpu::Buffer, u32)>);

impl ChunkIndices {
    /// With how many there are.
    pub fn get(&mut self, gpu: &Gpu, cells: UVec2, level: usize) -> &(wgpu::Buffer, u32) {
        self.0.entry((cells, level)).or_insert_with(|| {
            let (index, mut indices) = (|at: UVec2| at.x | at.y << 7, Vec::new());
            let is_on_edge =
                |from: UVec2, to: UVec2| (from.cmpeq(to) & (from.cmpeq(UVec2::ZERO) | from.cmpeq(cells))).any();
            for corners in triangles(cells, level) {
                indices.extend(corners.map(index));
                for (from, to) in (0..3).map(|side| (corners[side], corners[(side + 1) % 3])) {
                    if is_on_edge(from, to) {
                        let (from, to) = (index(from), index(to));
                        indices.extend([to, from, from | SKIRT, to, from | SKIRT, to | SKIRT]);
                    }
                }
            }
            (gpu.buffer(wgpu::BufferUsages::INDEX, bytemuck::cast_slice(&indices)), indices.len() as u32)
        })
    }
}
