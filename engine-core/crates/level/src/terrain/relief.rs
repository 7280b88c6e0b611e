//! A LimTex in square chunks, each of which knows how wrong it would look with fewer triangles.

use std::sync::Arc;

use engine_assets::Raster;
use engine_assets::raster::{Tile, grid};
use glam::{DVec2, UVec2};
use image::ColorType;

/// How many levels of detail a chunk has. Level 0 draws every cell, and each further one has cells twice as wide.
const LEVELS: usize = Tile::SIDE.ilog2() as usize + 1;
/// The most cells a side that are drawn. A larger image is drawn coarser than it is walked.
const MOST_CELLS: u32 = 4096;

/// A square of a LimTex that is drawn at one level of detail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chunk {
    /// Its first pixel.
    pub corner: UVec2,
    pub cells: UVec2,
    /// Its lowest and highest height, from 0 to 1.
    pub extremes: [f32; 2],
    /// For each level, a bound on how far a drawn height is off, on the scale of `extremes`.
    errors: [f32; LEVELS],
}

/// The image, or one of a size that any driver can hold.
pub fn drawable(image: &Arc<Raster>) -> Arc<Raster> {
    let cells = image.cells();
    let fewer = cells.min(UVec2::splat(MOST_CELLS));
    if cells == fewer {
        return image.clone();
    }
    Arc::new(Raster::from_fn(fewer + 1, ColorType::Rgba16, |at| image.get(at * cells / fewer)))
}

/// The chunks of an image. `old` is an earlier image with its chunks, which are kept wherever the two are alike.
pub fn chunks(image: &Raster, old: Option<(&Raster, &[Chunk])>) -> Vec<Chunk> {
    let old = old.filter(|(old_image, _)| old_image.size() == image.size());
    let mut chunks = Vec::new();
    for (index, place) in grid(image.cells().map(|cells| cells.div_ceil(Tile::SIDE))).enumerate() {
        let corner = place * Tile::SIDE;
        let cells = (image.cells() - corner).min(UVec2::splat(Tile::SIDE));
        chunks.push(match old {
            Some((old_image, old_chunks)) if image.matches_in(old_image, [corner, corner + cells]) => old_chunks[index],
            _ => Chunk::measure(image, corner, cells),
        });
    }
    chunks
}

/// The triangles of a chunk at a level, clockwise from above. Each cell is split as [`Raster::height`] splits it.
pub fn triangles(cells: UVec2, level: usize) -> impl Iterator<Item = [UVec2; 3]> {
    grid(cells.map(|count| count.div_ceil(1 << level))).flat_map(move |cell| {
        let corner = |x, y| ((cell + UVec2::new(x, y)) << level as u32).min(cells);
        [[corner(0, 0), corner(0, 1), corner(1, 1)], [corner(0, 0), corner(1, 1), corner(1, 0)]]
    })
}

impl Chunk {
    fn measure(image: &Raster, corner: UVec2, cells: UVec2) -> Self {
        let pixels = image.region([corner, corner + cells]);
        let scale = f32::from(u16::MAX);
        let height = |x: u32, y: u32| f32::from(pixels[(y * (cells.x + 1) + x) as usize][0]);
        let mut errors = [0.0; LEVELS];
        for level in 1..LEVELS {
            errors[level] = errors[level - 1] + error_added_by(level, cells, height) / scale;
        }
        let extremes = pixels.iter().fold([u16::MAX, 0], |[low, high], pixel| [low.min(pixel[0]), high.max(pixel[0])]);
        Self { corner, cells, extremes: extremes.map(|extreme| f32::from(extreme) / scale), errors }
    }

    /// The coarsest level that is off by no more than this.
    pub fn level_within(&self, error: f32) -> usize {
        self.errors.iter().rposition(|own| *own <= error).unwrap_or(0)
    }
}

/// A row or column of the level before, and where it lies in a cell of the level that is being measured.
struct GridLine {
    at: u32,
    cell_start: u32,
    cell_end: u32,
    /// How far into the cell it is, from 0 to 1.
    fraction: f32,
}

fn finer_grid_lines(cells: u32, level: usize) -> Vec<GridLine> {
    let line = |at: u32| {
        let cell_start = at.min(cells - 1) >> level << level;
        let cell_end = (cell_start + (1 << level)).min(cells);
        GridLine { at, cell_start, cell_end, fraction: (at - cell_start) as f32 / (cell_end - cell_start) as f32 }
    };
    (0..cells).step_by(1 << (level - 1)).chain([cells]).map(line).collect()
}

/// The most that a level's triangles are off at the points of the level before it.
fn error_added_by(level: usize, cells: UVec2, height: impl Fn(u32, u32) -> f32) -> f32 {
    let columns = finer_grid_lines(cells.x, level);
    let mut worst = 0.0_f32;
    for row in finer_grid_lines(cells.y, level) {
        for column in &columns {
            // Both triangles of a cell have the ends of its diagonal, and they differ in their third corner.
            let third_corner = if column.fraction >= row.fraction {
                height(column.cell_end, row.cell_start)
            } else {
                height(column.cell_start, row.cell_end)
            };
            let larger = column.fraction.max(row.fraction);
            let smaller = column.fraction.min(row.fraction);
            let drawn = height(column.cell_start, row.cell_start) * (1.0 - larger)
                + third_corner * (larger - smaller)
                + height(column.cell_end, row.cell_end) * smaller;
            worst = worst.max((drawn - height(column.at, row.at)).abs());
        }
    }
    worst
}

/// The lowest height in each block of a grid over a zone.
pub struct LowestHeights {
    blocks: UVec2,
    heights: Vec<f32>,
}

impl LowestHeights {
    const MOST_BLOCKS: u32 = 32;

    /// `range` is the heights of no red and of full red.
    pub fn of(image: &Raster, [low, high]: [f64; 2]) -> Self {
        let cells = image.cells();
        let blocks = cells.min(UVec2::splat(Self::MOST_BLOCKS));
        let lowest = |block: UVec2| {
            let area = [block * cells / blocks, ((block + 1) * cells + blocks - 1) / blocks];
            let heights = image
                .region(area)
                .into_iter()
                .map(|pixel| low + (high - low) * f64::from(pixel[0]) / f64::from(u16::MAX));
            heights.fold(f64::INFINITY, f64::min) as f32
        };
        Self { blocks, heights: grid(blocks).map(lowest).collect() }
    }

    /// No ground is lower than this between two places, each from (0, 0) to (1, 1).
    pub fn between(&self, from: DVec2, to: DVec2) -> f32 {
        let [first, last] = [from, to].map(|place| (place * self.blocks.as_dvec2()).as_uvec2().min(self.blocks - 1));
        let rows = (first.y..=last.y)
            .map(|y| &self.heights[(y * self.blocks.x) as usize..][first.x as usize..=last.x as usize]);
        rows.flatten().copied().fold(f32::INFINITY, f32::min)
    }
}
