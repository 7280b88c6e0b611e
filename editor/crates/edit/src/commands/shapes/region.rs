//! The part of the world in which something is to be generated again, as square tiles.

use engine_assets::raster::grid;
use engine_base::prelude::*;
use engine_base::space::Footprint;
use foldhash::HashSet;
use glam::UVec2;
use glam::{DVec2, I64Vec2};

use crate::commands::geometry::around_all;
use crate::commands::geometry::cell_at;
use crate::commands::geometry::cells_under;
use crate::commands::geometry::clipped;

/// The width of a tile.
pub const TILE: f64 = 16.0;
/// A region that would have more tiles than this is the whole world.
const MOST_TILES: f64 = 400_000.0;

#[derive(Clone)]
pub struct Region {
    /// `None` stands for all of them.
    tiles: Option<HashSet<I64Vec2>>,
    /// The rectangle around the tiles.
    bounds: Footprint,
    /// Nothing is generated outside this, so nothing there is marked.
    world: Footprint,
}

pub fn tile_of(point: DVec2) -> I64Vec2 {
    cell_at(point, TILE)
}

pub fn footprint_of(tile: I64Vec2) -> Footprint {
    Footprint { min: tile.as_dvec2() * TILE, max: (tile + 1).as_dvec2() * TILE }
}

pub fn tiles_under(area: Footprint) -> impl Iterator<Item = I64Vec2> {
    cells_under(area, TILE)
}

fn tile_count(area: Footprint) -> f64 {
    (area.size() / TILE + 1.0).max(DVec2::ZERO).element_product()
}

impl Region {
    pub fn empty(world: Footprint) -> Self {
        Self { tiles: Some(HashSet::default()), bounds: around_all([]), world: world.grown(TILE) }
    }

    pub fn everywhere(world: Footprint) -> Self {
        let world = world.grown(TILE);
        Self { tiles: None, bounds: world, world }
    }

    pub fn is_everywhere(&self) -> bool {
        self.tiles.is_none()
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.as_ref().is_some_and(HashSet::is_empty)
    }

    pub fn bounds(&self) -> Footprint {
        self.bounds
    }

    pub fn add(&mut self, area: Footprint) {
        let Some(tiles) = &mut self.tiles else { return };
        if !area.meets(&self.world) {
            return;
        }
        let area = clipped(area, self.world);
        if tile_count(area) > MOST_TILES {
            *self = Self { tiles: None, bounds: self.world, world: self.world };
            return;
        }
        tiles.extend(tiles_under(area));
        let [first, last] = [area.min, area.max].map(|corner| footprint_of(tile_of(corner)));
        self.bounds = Footprint { min: self.bounds.min.min(first.min), max: self.bounds.max.max(last.max) };
    }

    /// Adds all that lies within a margin of another region.
    pub fn add_around(&mut self, other: &Self, margin: f64) {
        match &other.tiles {
            Some(tiles) => {
                for tile in tiles {
                    self.add(footprint_of(*tile).grown(margin - 1e-6));
                }
            }
            None => *self = other.clone(),
        }
    }

    pub fn grown(&self, margin: f64) -> Self {
        let mut grown = self.clone();
        grown.add_around(self, margin);
        grown
    }

    #[inline]
    pub fn contains(&self, point: DVec2) -> bool {
        self.tiles.as_ref().is_none_or(|tiles| self.bounds.contains(point) && tiles.contains(&tile_of(point)))
    }

    pub fn touches(&self, area: Footprint) -> bool {
        let Some(tiles) = &self.tiles else { return true };
        if !area.meets(&self.bounds) {
            return false;
        }
        let area = clipped(area, self.bounds);
        if tile_count(area) > tiles.len() as f64 {
            tiles.iter().any(|tile| footprint_of(*tile).meets(&area))
        } else {
            tiles_under(area).any(|tile| tiles.contains(&tile))
        }
    }

    /// Its tiles that reach into an area, row by row.
    pub fn tiles_in(&self, area: Footprint) -> Vec<I64Vec2> {
        if !area.meets(&self.bounds) {
            return Vec::new();
        }
        let is_own = |tile: &I64Vec2| self.tiles.as_ref().is_none_or(|tiles| tiles.contains(tile));
        tiles_under(clipped(area, self.bounds)).filter(is_own).collect()
    }
}

/// Cuts an image of some size into the squares that are looked at together. Each is its first pixel and its last.
pub fn blocks_of(size: UVec2) -> impl Iterator<Item = [UVec2; 2]> {
    const SIDE: u32 = 16;
    let firsts = grid(size.map(|pixels| pixels.div_ceil(SIDE))).map(|block| block * SIDE);
    firsts.map(move |first| [first, (first + SIDE - 1).min(size - 1)])
}
