//! Rectangles and lines on the ground, in X and Z, and the boxes of models.

use engine_base::space::{Bounds, Footprint};
use glam::I64Vec2;
use glam::{DVec2, DVec3};

/// The rectangle around some points, with a margin.
pub fn around(points: impl IntoIterator<Item = DVec2>, margin: f64) -> Footprint {
    let mut min = DVec2::INFINITY;
    let mut max = DVec2::NEG_INFINITY;
    for point in points {
        min = min.min(point);
        max = max.max(point);
    }
    Footprint { min: min - margin, max: max + margin }
}

/// The rectangle around some others.
pub fn around_all(footprints: impl IntoIterator<Item = Footprint>) -> Footprint {
    around(footprints.into_iter().flat_map(|footprint| [footprint.min, footprint.max]), 0.0)
}

/// The part of one rectangle that lies in another. It is inside out if there is none.
pub fn clipped(area: Footprint, to: Footprint) -> Footprint {
    Footprint { min: area.min.max(to.min), max: area.max.min(to.max) }
}

/// The cells of a square grid that an area reaches into, row by row.
pub fn cells_under(area: Footprint, cell_size: f64) -> impl Iterator<Item = I64Vec2> + use<> {
    let first = cell_at(area.min, cell_size);
    let last = cell_at(area.max, cell_size);
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| I64Vec2::new(x, y)))
}

/// The cell of a square grid that a point is in. The first cell starts at the world's origin.
pub fn cell_at(point: DVec2, cell_size: f64) -> I64Vec2 {
    (point / cell_size).floor().as_i64vec2()
}

/// How far a model's box extends from the model's origin, along each axis.
pub fn extent_from_origin(bounds: Bounds) -> DVec3 {
    bounds.min.abs().max(bounds.max.abs())
}

/// The place on a line segment that is nearest to a point.
pub struct Nearest {
    /// How far along the segment it is, from 0 to 1.
    pub share: f64,
    pub distance: f64,
}

pub fn nearest_on([from, to]: [DVec2; 2], point: DVec2) -> Nearest {
    let share = ((point - from).dot(to - from) / from.distance_squared(to).max(1e-18)).clamp(0.0, 1.0);
    Nearest { share, distance: from.lerp(to, share).distance(point) }
}
