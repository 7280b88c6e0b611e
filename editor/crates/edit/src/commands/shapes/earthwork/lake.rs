//! A lake: the cells that water reaches from a point, and the rim over which it would spill.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use engine_base::prelude::*;
use engine_base::space::Footprint;
use foldhash::{HashMap, HashSet};
use glam::{DVec2, I64Vec2};

use super::Sampler;

/// The width of the finest cells. A large lake has cells that are a power of two wider.
const FINEST_CELL: f64 = 2.0;
const MOST_CELLS: usize = 120_000;
/// How many cells are sampled together each way.
const BLOCK: i64 = 8;
/// How many cells each way one object's water covers. A change to a shore rewrites only the object that it is in.
const CELLS_A_PIECE: i64 = 64;
/// How far water goes on beyond the world's edge.
const OPEN_SEA: f64 = 30_000.0;
/// Ground that falls this far behind a rim is beyond the hollow.
const FALL: f64 = 0.5;
const STEPS: [I64Vec2; 4] = [I64Vec2::X, I64Vec2::Y, I64Vec2::NEG_X, I64Vec2::NEG_Y];

#[derive(Clone, Default, PartialEq)]
pub struct Lake {
    pub level: f64,
    /// The rectangles of its surface by the piece that they are in. They do not overlap, and end under the shore.
    pub pieces: BTreeMap<String, Vec<Footprint>>,
    pub reaches_edge: bool,
}

/// The lowest point of the rim around a lake.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spill {
    pub at: DVec2,
    pub height: f64,
}

/// The heights of a grid of cells, which are sampled as they are asked for.
struct Grid<'a> {
    cell: f64,
    world: Footprint,
    sample: Sampler<'a>,
    blocks: HashMap<I64Vec2, Vec<f64>>,
}

impl<'a> Grid<'a> {
    fn new(cell: f64, world: Footprint, sample: Sampler<'a>) -> Self {
        Self { cell, world, sample, blocks: HashMap::default() }
    }

    fn middle(&self, cell: I64Vec2) -> DVec2 {
        (cell.as_dvec2() + 0.5) * self.cell
    }

    fn is_in_world(&self, cell: I64Vec2) -> bool {
        self.world.contains(self.middle(cell))
    }

    /// Where there is no ground, it is infinitely deep.
    fn height(&mut self, cell: I64Vec2) -> f64 {
        let block = cell.div_euclid(I64Vec2::splat(BLOCK));
        if !self.blocks.contains_key(&block) {
            let cells = (0..BLOCK * BLOCK).map(|index| block * BLOCK + I64Vec2::new(index % BLOCK, index / BLOCK));
            let spots = (self.sample)(&cells.map(|cell| self.middle(cell)).collect::<Vec<_>>());
            self.blocks
                .insert(block, spots.iter().map(|spot| spot.map_or(f64::NEG_INFINITY, |spot| spot.height)).collect());
        }
        let within = cell - block * BLOCK;
        self.blocks[&block][(within.y * BLOCK + within.x) as usize]
    }

    /// The lowest of the cells around a point that have ground.
    fn start(&mut self, point: DVec2) -> Option<(f64, I64Vec2)> {
        let corner = (point / self.cell - 0.5).floor().as_i64vec2();
        let cells = [I64Vec2::ZERO, I64Vec2::X, I64Vec2::Y, I64Vec2::ONE]
            .map(|step| (self.height(corner + step), corner + step));
        cells.into_iter().filter(|(height, _)| height.is_finite()).min_by(|left, right| left.0.total_cmp(&right.0))
    }

    /// The cells below a level that are joined to a point, and whether they reach the world's edge. `None` if they are
    /// too many.
    fn flood(&mut self, point: DVec2, level: f64) -> Option<(HashSet<I64Vec2>, bool)> {
        let mut waiting = Vec::from_iter(self.start(point).filter(|(height, _)| *height < level).map(|(_, cell)| cell));
        let mut wet: HashSet<_> = waiting.iter().copied().collect();
        let mut reaches_edge = false;
        while let Some(cell) = waiting.pop() {
            for next in STEPS.map(|step| cell + step) {
                let height = self.height(next);
                reaches_edge |= !height.is_finite();
                if height < level && self.is_in_world(next) && wet.insert(next) {
                    waiting.push(next);
                }
            }
            if wet.len() > MOST_CELLS {
                return None;
            }
        }
        Some((wet, reaches_edge))
    }

    /// Raises the water from a point until it runs off the world, or over a rim that is above a level. `None` if that
    /// takes too many cells.
    fn spill(&mut self, point: DVec2, level: f64) -> Option<Option<Spill>> {
        let Some((height, start)) = self.start(point) else { return Some(None) };
        let in_order = |height: f64, cell: I64Vec2| Reverse(((height * 1e4) as i64, cell.to_array()));
        let mut shore = BinaryHeap::from([in_order(height, start)]);
        let mut seen: HashSet<_> = [start].into_iter().collect();
        let mut rim = Spill { at: point, height };
        while let Some(Reverse((_, cell))) = shore.pop().filter(|_| seen.len() <= 2 * MOST_CELLS) {
            let cell = I64Vec2::from(cell);
            let height = self.height(cell);
            if !height.is_finite() || (rim.height >= level && height < rim.height - FALL) {
                return Some(Some(rim));
            }
            if height > rim.height {
                rim = Spill { at: self.middle(cell), height };
            }
            for next in STEPS.map(|step| cell + step).into_iter().filter(|next| seen.insert(*next)) {
                shore.push(in_order(self.height(next), next));
            }
        }
        None
    }
}

/// The widths that cells can have, the finest first.
fn cell_widths() -> impl Iterator<Item = f64> {
    std::iter::successors(Some(FINEST_CELL), |cell| Some(cell * 2.0)).take(40)
}

impl Spill {
    pub fn find(point: DVec2, level: f64, world: Footprint, sample: Sampler<'_>) -> Option<Self> {
        cell_widths().find_map(|cell| Grid::new(cell, world, sample).spill(point, level))?
    }
}

impl Lake {
    /// Water over all of a world, and beyond it.
    pub fn sea(level: f64, world: Footprint) -> Self {
        let pieces = BTreeMap::from([("sea".to_owned(), vec![world.grown(OPEN_SEA)])]);
        Self { level, pieces, reaches_edge: true }
    }

    /// Ends the open sea around its own world where it comes to another, which it would otherwise flood.
    pub fn keep_off(&mut self, other: Footprint, world: Footprint) {
        let gaps = (other.min - world.max).max(world.min - other.max);
        let axis = gaps.max_position();
        for rectangle in self.pieces.values_mut().flatten().filter(|own| gaps[axis] > 0.0 && own.overlaps(&other)) {
            if other.min[axis] > world.max[axis] {
                rectangle.max[axis] = other.min[axis].floor();
            } else {
                rectangle.min[axis] = other.max[axis].ceil();
            }
        }
    }

    pub fn flooded(point: DVec2, level: f64, world: Footprint, sample: Sampler<'_>) -> Self {
        let flood = |cell| {
            let mut grid = Grid::new(cell, world, sample);
            let (wet, reaches_edge) = grid.flood(point, level)?;
            Some(Self { level, pieces: pieces(&wet, &grid), reaches_edge })
        };
        cell_widths().find_map(flood).unwrap_or_default()
    }

    pub fn rectangles(&self) -> impl Iterator<Item = &Footprint> {
        self.pieces.values().flatten()
    }

    /// Its rectangles that meet an area. `None` if it has none there.
    pub fn rectangles_in(&self, area: Footprint) -> Option<Vec<Footprint>> {
        let near: Vec<_> = self.rectangles().filter(|own| own.meets(&area)).copied().collect();
        if near.is_empty() { None } else { Some(near) }
    }
}

/// Covers the wet cells and those around them with rectangles. Those at the world's edge go on beyond it.
fn pieces(wet: &HashSet<I64Vec2>, grid: &Grid<'_>) -> BTreeMap<String, Vec<Footprint>> {
    // Each piece has a row of bits for each row of its cells.
    let mut rows: HashMap<I64Vec2, [u64; CELLS_A_PIECE as usize]> = HashMap::default();
    for cell in wet {
        let around = (0..9).map(|index| cell + I64Vec2::new(index % 3 - 1, index / 3 - 1));
        for cell in around.filter(|cell| grid.is_in_world(*cell)) {
            let piece = cell.div_euclid(I64Vec2::splat(CELLS_A_PIECE));
            let within = cell - piece * CELLS_A_PIECE;
            rows.entry(piece).or_insert([0; CELLS_A_PIECE as usize])[within.y as usize] |= 1 << within.x;
        }
    }
    let rectangle = |first: I64Vec2, last: I64Vec2| {
        let is_edge = |cell: I64Vec2, axis: usize, way: i64| !grid.is_in_world(cell + I64Vec2::AXES[axis] * way);
        // Only open water goes out to sea, and not the strip that lies under a shore.
        let is_wet = wet.contains(&first) || wet.contains(&last) || wet.contains(&((first + last) / 2));
        let beyond =
            |cell, way| DVec2::from([0, 1].map(|axis| if is_wet && is_edge(cell, axis, way) { OPEN_SEA } else { 0.0 }));
        Footprint {
            min: first.as_dvec2() * grid.cell - beyond(first, -1),
            max: (last + 1).as_dvec2() * grid.cell + beyond(last, 1),
        }
    };
    let cover = |(piece, mut rows): (I64Vec2, [u64; CELLS_A_PIECE as usize])| {
        let mut rectangles = Vec::new();
        for top in 0..rows.len() {
            while rows[top] != 0 {
                let left = rows[top].trailing_zeros();
                let width = (rows[top] >> left).trailing_ones();
                let run = (u64::MAX >> (64 - width)) << left;
                let depth = rows[top..].iter().take_while(|row| **row & run == run).count();
                for row in &mut rows[top..top + depth] {
                    *row &= !run;
                }
                let first = piece * CELLS_A_PIECE + I64Vec2::new(left.into(), top as i64);
                rectangles.push(rectangle(first, first + I64Vec2::new(width.into(), depth as i64) - 1));
            }
        }
        (format!("{}:{}", piece.x, piece.y), rectangles)
    };
    rows.into_iter().map(cover).collect()
}
