//! A LimTex in square chunks, each of which knows how wrong it would look with fewer triangles.

use std::sync::Arc;

use engine_assets::Raster;
use engine_assets::raster::{Tile, grid};
use glam::UVec2;
use image::ColorType;

/// Level 0 draws every cell, and each further one has cells twice as wide.
pub const LEVELS: usize = Tile::SIDE.ilog2() as usize + 1;
/// A larger image is drawn coarser than it is walked.
const MOST_CELLS: u32 = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chunk {
    /// Its first pixel.
    pub corner: UVec2,
    pub cells: UVec2,
    /// Its lowest and highest height, from 0 to 1.
    pub extremes: [f32; 2],
    /// By level, no less than the most that a drawn height is off by, on the same scale.
    pub errors: [f32; LEVELS],
}

/// The image, or one of a size that any driver can hold.
pub fn drawable(image: &Arc<Raster>) -> Arc<Raster> {
    let (cells, fewer) = (image.cells(), image.cells().min(UVec2::splat(MOST_CELLS)));
    match cells == fewer {
        true => image.clone(),
        false => Arc::new(Raster::from_fn(fewer + 1, ColorType::Rgba16, |at| image.get(at * cells / fewer))),
    }
}

/// Measures only those in which `image` differs from the one that `old` chunks are of.
pub fn chunks(image: &Raster, old: Option<(&Raster, &[Chunk])>) -> Vec<Chunk> {
    let old = old.filter(|(old, _)| old.size() == image.size());
    let chunk = |(index, place): (usize, UVec2)| {
        let corner = place * Tile::SIDE;
        let cells = (image.cells() - corner).min(UVec2::splat(Tile::SIDE));
        let same = old.filter(|(old, _)| image.matches_in(old, [corner, corner + cells]));
        same.map_or_else(|| Chunk::measure(image, corner, cells), |(_, chunks)| chunks[index])
    };
    grid(image.cells().map(|it| it.div_ceil(Tile::SIDE))).enumerate().map(chunk).collect()
}

/// The triangles of a chunk at a level, clockwise from above. Each cell is split as [`Raster::height`] splits it.
pub fn triangles(cells: UVec2, level: usize) -> impl Iterator<Item = [UVec2; 3]> {
    grid(cells.map(|it| it.div_ceil(1 << level))).flat_map(move |cell| {
        let corner = |x, y| ((cell + UVec2::new(x, y)) << level as u32).min(cells);
        [[corner(0, 0), corner(0, 1), corner(1, 1)], [corner(0, 0), corner(1, 1), corner(1, 0)]]
    })
}

impl Chunk {
    fn measure(image: &Raster, corner: UVec2, cells: UVec2) -> Self {
        let (pixels, scale) = (image.region([corner, corner + cells]), f32::from(u16::MAX));
        let height = |x: u32, y: u32| f32::from(pixels[(y * (cells.x + 1) + x) as usize][0]);
        let mut errors = [0.0; LEVELS];
        for level in 1..LEVELS {
            // Along one axis, each point of the finer level: its place, the cell that it is in, and how far in.
            let points = |cells: u32| -> Vec<_> {
                let point = |at: u32| {
                    let from = at.min(cells - 1) >> level << level;
                    let to = (from + (1 << level)).min(cells);
                    (at, from, to, (at - from) as f32 / (to - from) as f32)
                };
                (0..cells).step_by(1 << (level - 1)).chain([cells]).map(point).collect()
            };
            let (columns, mut worst) = (points(cells.x), 0.0_f32);
            for (y, bottom, top, up) in points(cells.y) {
                for &(x, left, right, across) in &columns {
                    let (side, far, near) = if across >= up {
                        (height(right, bottom), across, up)
                    } else {
                        (height(left, top), up, across)
                    };
                    let drawn = height(left, bottom) * (1.0 - far) + side * (far - near) + height(right, top) * near;
                    worst = worst.max((drawn - height(x, y)).abs());
                }
            }
            errors[level] = errors[level - 1] + worst / scale;
        }
        let extremes = pixels.iter().fold([u16::MAX, 0], |[low, high], it| [low.min(it[0]), high.max(it[0])]);
        Self { corner, cells, extremes: extremes.map(|it| f32::from(it) / scale), errors }
    }

    /// The coarsest level that is off by no more than this.
    pub fn level_within(&self, error: f32) -> usize {
        self.errors.iter().rposition(|own| *own <= error).unwrap_or(0)
    }
}
