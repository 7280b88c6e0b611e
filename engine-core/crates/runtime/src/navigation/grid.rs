//! The cells and tiles of one zone.

use engine_base::space::Footprint;
use engine_level::Level;
use engine_map::{Zone, ZoneId};
use glam::{DVec2, IVec2};

/// The greatest width of a cell. A gap that is this much wider than the player is sure to be found.
pub const CELL: f64 = 0.2;
/// How many cells a side a tile has.
pub const TILE: i32 = 80;
/// A zone that is wider than this has no navmesh.
const WIDEST_ZONE: f64 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileKey {
    pub zone: ZoneId,
    pub tile: IVec2,
}

/// Cells count from the zone's least X and Z, and go on beyond its sides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub zone: ZoneId,
    /// Where the zone is in the world.
    pub footprint: Footprint,
    pub cells: IVec2,
    pub cell_size: DVec2,
}

impl Grid {
    pub fn of(level: &Level, zone: &Zone) -> Option<Self> {
        let footprint = level.footprint(zone).filter(|own| own.size().max_element() <= WIDEST_ZONE)?;
        let cells = (footprint.size() / CELL - 1e-6).ceil().max(DVec2::ONE);
        Some(Self { zone: zone.id(), footprint, cells: cells.as_ivec2(), cell_size: footprint.size() / cells })
    }

    /// A cell's corner of least X and Z, in the world.
    pub fn corner(&self, cell: IVec2) -> DVec2 {
        self.footprint.min + cell.as_dvec2() * self.cell_size
    }

    pub fn centre(&self, cell: IVec2) -> DVec2 {
        self.corner(cell) + self.cell_size / 2.0
    }

    pub fn cell_at(&self, point: DVec2) -> IVec2 {
        ((point - self.footprint.min) / self.cell_size).floor().as_ivec2()
    }

    /// The zone's own cell that is nearest to a point.
    pub fn nearest_cell(&self, point: DVec2) -> IVec2 {
        self.cell_at(point).clamp(IVec2::ZERO, self.cells - 1)
    }

    pub fn has(&self, cell: IVec2) -> bool {
        cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.cells).all()
    }

    pub fn tile_count(&self) -> usize {
        ((self.cells + TILE - 1) / TILE).as_usizevec2().element_product()
    }

    /// The tile of one of the zone's own cells.
    pub fn key_of(&self, cell: IVec2) -> TileKey {
        TileKey { zone: self.zone, tile: cell / TILE }
    }

    /// Where the cells from `first` to `last` lie in the world.
    pub fn area(&self, [first, last]: [IVec2; 2]) -> Footprint {
        Footprint { min: self.corner(first), max: self.corner(last + 1) }
    }

    /// The first and the last cell of a tile.
    pub fn cells_of(&self, tile: IVec2) -> [IVec2; 2] {
        [tile * TILE, (tile * TILE + TILE).min(self.cells) - 1]
    }
}

/// The cells from `first` to `last`, row by row.
pub fn cells_in([first, last]: [IVec2; 2]) -> impl Iterator<Item = IVec2> + Clone {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
}
