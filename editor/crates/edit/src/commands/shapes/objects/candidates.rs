//! The places where an area may put an object.
//!
//! The world is a grid with one **candidate** in each cell. Whether a candidate grows depends only on what is near it,
//! and never on whether a road or a house has taken its neighbours. So any tile can be grown alone, and a change in one
//! place leaves all others as they are.

use engine_base::space::Footprint;
use engine_level::terrain::noise::cell_hash;
use glam::{DVec2, I64Vec2};

use crate::commands::geometry::around;
use crate::commands::geometry::cells_under;
use crate::commands::scatter::Purpose;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub cell: I64Vec2,
    pub point: DVec2,
    pub priority: f64,
}

/// The candidates of one seed and density.
pub struct Candidates {
    seed: u64,
    cell_size: f64,
    spacing: f64,
}

impl Candidates {
    /// Cells are no finer than half the spacing, since more candidates would only be more to thin out.
    pub fn new(seed: u64, density: f64, spacing: f64) -> Self {
        Self { seed, cell_size: (100.0 / density).sqrt().max(spacing / 2.0), spacing }
    }

    pub fn random(&self, cell: I64Vec2, purpose: Purpose) -> f64 {
        cell_hash(cell, purpose.salt(self.seed))
    }

    fn in_cell(&self, cell: I64Vec2) -> Candidate {
        let jitter = DVec2::new(self.random(cell, Purpose::OffsetX), self.random(cell, Purpose::OffsetZ));
        Candidate {
            cell,
            point: (cell.as_dvec2() + jitter) * self.cell_size,
            priority: self.random(cell, Purpose::Priority),
        }
    }

    pub fn in_area(&self, area: Footprint) -> impl Iterator<Item = Candidate> {
        cells_under(area, self.cell_size).map(|cell| self.in_cell(cell)).filter(move |own| area.contains(own.point))
    }

    /// Whether it would get its place if all were planted in the order of their priorities. Asking the likeliest rivals
    /// first keeps that to a few steps.
    pub fn survives(&self, own: Candidate) -> bool {
        let near = self.in_area(around([own.point], self.spacing));
        let mut rivals: Vec<_> = near
            .filter(|other| other.priority > own.priority && other.point.distance(own.point) < self.spacing)
            .collect();
        rivals.sort_by(|left, right| right.priority.total_cmp(&left.priority));
        !rivals.into_iter().any(|rival| self.survives(rival))
    }
}
