//! Rectangles and lines on the ground, in X and Z.

use engine_base::space::Footprint;
use glam::DVec2;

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

/// A rectangle that is larger by a margin on every side.
pub fn with_margin(footprint: Footprint, margin: f64) -> Footprint {
    around([footprint.min, footprint.max], margin)
}

/// How far a point is from a rectangle, which is 0 for a point inside it.
pub fn distance_to(footprint: &Footprint, point: DVec2) -> f64 {
    point.clamp(footprint.min, footprint.max).distance(point)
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
