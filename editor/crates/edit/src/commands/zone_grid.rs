//! Finds the zones under a point without a look at every zone.

use engine_base::space::Footprint;
use foldhash::HashMap;
use glam::{DVec2, I64Vec2};

use super::geometry::{cell_at, cells_under};

/// A uniform grid that lists the zones that reach into each cell. No zone is wider than a cell.
pub struct ZoneGrid {
    cell_size: f64,
    zones: HashMap<I64Vec2, Vec<(usize, Footprint)>>,
}

impl ZoneGrid {
    /// Each footprint comes after the index by which the caller knows its zone.
    pub fn of(footprints: Vec<(usize, Footprint)>) -> Self {
        // A zone reaches into two cells each way, or three by rounding. The limit holds for numbers that overflow too.
        const MOST_CELLS_A_ZONE: usize = 9;
        let cell_size = footprints.iter().map(|(_, footprint)| footprint.size().max_element()).fold(1.0, f64::max);
        let mut zones = HashMap::<_, Vec<_>>::default();
        for (index, footprint) in footprints {
            for cell in cells_under(footprint, cell_size).take(MOST_CELLS_A_ZONE) {
                zones.entry(cell).or_default().push((index, footprint));
            }
        }
        Self { cell_size, zones }
    }

    /// The indices of the zones that hold a point, in the order in which they were given.
    pub fn under(&self, point: DVec2) -> impl Iterator<Item = usize> {
        let near = self.zones.get(&cell_at(point, self.cell_size)).into_iter().flatten();
        near.filter(move |(_, footprint)| footprint.contains(point)).map(|(index, _)| *index)
    }
}
