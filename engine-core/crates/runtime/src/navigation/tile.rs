//! One tile of the navmesh: its polygons, how they join, and the hops that start on them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use engine_base::space::{Footprint, Side};
use engine_map::ZoneId;
use glam::{DVec3, IVec2, U8Vec2};

use super::grid::{Grid, TILE};
use crate::wiring::Mark;

/// The marks of a place, in order.
pub type Label = Arc<[Mark]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Surface {
    Ground,
    /// Water that is too deep to stand in.
    Water,
    Object,
}

impl Surface {
    /// Whether two neighbours join whatever their heights are, as the ground does wherever it is not too steep.
    pub fn always_joins(self, other: Self) -> bool {
        self != Self::Object && other != Self::Object
    }
}

/// A rectangle of cells that have the same marks. On an object it is also nearly level.
pub struct Poly {
    /// Its first and last cell, counted from the tile's first.
    pub cells: [U8Vec2; 2],
    /// The height of its middle in the world.
    pub height: f64,
    pub surface: Surface,
    pub island: u32,
    /// Indices into the tile's lists.
    pub links: Range<u32>,
    pub borders: Range<u32>,
}

/// Polygons of one tile that have the same marks, and join each other.
pub struct Island {
    pub label: Label,
    pub polys: Range<u32>,
    /// They are found when somebody first comes here, so the tops of trees cost nothing.
    pub hops: OnceLock<Hops>,
}

/// Some cells in a row along one side of a polygon, counted from the tile's first.
#[derive(Clone, Copy)]
pub struct Edge {
    pub side: Side,
    pub along: [u8; 2],
    /// The least and greatest of their heights, from the zone's centre.
    pub heights: [f32; 2],
}

/// An edge across which another polygon of the tile lies.
pub struct Link {
    pub edge: Edge,
    pub to: u32,
}

/// An edge that is on the tile's own side.
pub struct Border {
    pub edge: Edge,
    pub poly: u32,
}

/// How the player gets from one point to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Traversal {
    Walk,
    Jump,
    /// They jump straight up, and go ahead only from `VAULT_HEIGHT` on, so as to clear a hazard at their feet.
    Vault,
    /// They walk off an edge, or slide down a slope.
    Drop,
    /// The floor goes from under them.
    Fall,
    /// They walk out by a side whose neighbour lies elsewhere.
    Wrap(Side),
}

impl Traversal {
    pub const VAULT_HEIGHT: f64 = 0.95;

    pub fn is_jump(self) -> bool {
        matches!(self, Self::Jump | Self::Vault)
    }
}

/// A way through the air, which leads only one way.
#[derive(Clone)]
pub struct Hop {
    pub poly: u32,
    pub traversal: Traversal,
    pub from: DVec3,
    pub to: DVec3,
    pub landing: Landing,
    /// What it passes through on the way.
    pub marks: Label,
}

/// What tells the polygon that a hop ends on from the others over and under it.
#[derive(Clone)]
pub struct Landing {
    pub zone: ZoneId,
    pub label: Label,
    pub surface: Surface,
}

pub struct Hops {
    pub all: Vec<Hop>,
    /// The part of the world that was looked at to find them.
    pub area: Footprint,
}

pub struct Tile {
    pub grid: Grid,
    pub key: IVec2,
    /// The height of the zone's centre.
    pub base: f64,
    /// Those of an island are together.
    pub polys: Vec<Poly>,
    pub islands: Vec<Island>,
    pub links: Vec<Link>,
    pub borders: Vec<Border>,
}

impl Tile {
    /// The first and last cell of a polygon, in the zone's grid.
    pub fn cells_of(&self, poly: &Poly) -> [IVec2; 2] {
        poly.cells.map(|cell| self.key * TILE + cell.as_ivec2())
    }

    pub fn area(&self) -> Footprint {
        self.grid.area(self.grid.cells_of(self.key))
    }

    pub fn area_of(&self, poly: &Poly) -> Footprint {
        self.grid.area(self.cells_of(poly))
    }

    pub fn label_of(&self, poly: &Poly) -> &Label {
        &self.islands[poly.island as usize].label
    }

    /// The index of the polygon that a floor in a cell belongs to.
    pub fn poly_at(&self, cell: IVec2, height: f64, surface: Surface, label: &[Mark]) -> Option<u32> {
        let in_tile = U8Vec2::try_from(cell - self.key * TILE).ok()?;
        let is_it = |poly: &Poly| {
            poly.cells[0].cmple(in_tile).all()
                && in_tile.cmple(poly.cells[1]).all()
                && poly.surface == surface
                && (surface != Surface::Object || (poly.height - height).abs() < 0.5)
                && **self.label_of(poly) == *label
        };
        self.polys.iter().position(is_it).map(|index| index as u32)
    }
}

/// Which of a cell's two numbers runs along a side.
pub fn axis_along(side: Side) -> usize {
    usize::from(side.outward().x != 0.0)
}

/// The cells of a rectangle that lie along one of its sides, from the first to the last.
pub fn cells_along([first, last]: [IVec2; 2], side: Side) -> [IVec2; 2] {
    let outward = side.outward().as_ivec2();
    [IVec2::select(outward.cmpgt(IVec2::ZERO), last, first), IVec2::select(outward.cmplt(IVec2::ZERO), first, last)]
}
