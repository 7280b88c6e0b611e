//! Rectangles on the ground, and how the zones that they stand for meet.

use easy_ext::ext;
use glam::DVec2;

use super::side::{Side, SideExt};

/// Edges this close count as one, since a model's bounds are seldom exact.
const EDGE_TOLERANCE: f64 = 0.05;

/// A rectangle on the ground. Its `y` is the world's Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    /// The bottom left corner.
    pub min: DVec2,
    /// The top right corner.
    pub max: DVec2,
}

impl Footprint {
    /// Width and depth.
    pub fn size(&self) -> DVec2 {
        self.max - self.min
    }

    /// The middle.
    pub fn centre(&self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    /// Whether the point is inside or on the edge.
    pub fn contains(&self, point: DVec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }
}

/// Placing footprints, and comparing the edges of two.
#[ext(FootprintExt)]
pub impl Footprint {
    /// A footprint of the given size around the origin.
    fn centred(size: DVec2) -> Self {
        Self { min: -size / 2.0, max: size / 2.0 }
    }

    /// The same footprint, moved.
    fn moved(&self, by: DVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// The same footprint with a margin on every side.
    fn grown(&self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// How far a point is from its nearest point, which is 0 inside it.
    fn distance_to(&self, point: DVec2) -> f64 {
        point.max(self.min).min(self.max).distance(point)
    }

    /// The interval that the two have in common along a side, as X for the top and bottom and Z for the others.
    fn shared_along(&self, other: &Self, side: Side) -> Option<(f64, f64)> {
        let direction = side.along();
        let from = self.min.max(other.min).dot(direction);
        let to = self.max.min(other.max).dot(direction);
        if to - from > EDGE_TOLERANCE { Some((from, to)) } else { None }
    }

    /// How far beyond a side the facing side of the other lies.
    fn gap_to(&self, other: &Self, side: Side) -> f64 {
        (other.middle_of(side.opposite()) - self.middle_of(side)).dot(side.outward())
    }

    /// Whether the other lies against a side.
    fn touches(&self, other: &Self, side: Side) -> bool {
        self.gap_to(other, side).abs() <= EDGE_TOLERANCE && self.shared_along(other, side).is_some()
    }

    /// Whether the other lies in the same row or column, the other way from a side, or in the same place.
    fn wraps_to(&self, other: &Self, side: Side) -> bool {
        self.shared_along(other, side).is_some()
            && (self == other || self.gap_to(other, side.opposite()) >= -EDGE_TOLERANCE)
    }

    /// Whether the two have more than an edge in common.
    fn overlaps(&self, other: &Self) -> bool {
        [Side::Left, Side::Top].into_iter().all(|side| self.shared_along(other, side).is_some())
    }

    /// Whether the two have any point in common, if only on their edges.
    #[inline]
    fn meets(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// The middle of a side.
    fn middle_of(&self, side: Side) -> DVec2 {
        self.centre() + side.outward() * self.size() / 2.0
    }
}

/// The shifts of a world that wraps around, each once, and then those that lead past its corners.
pub fn with_corner_shifts(over_sides: impl Iterator<Item = DVec2>) -> Vec<DVec2> {
    let mut shifts = Vec::<DVec2>::new();
    for shift in over_sides {
        if !shifts.iter().any(|known| known.abs_diff_eq(shift, 0.1)) {
            shifts.push(shift);
        }
    }
    let mut corners = Vec::new();
    for along_x in shifts.iter().filter(|shift| shift.y == 0.0) {
        for along_z in shifts.iter().filter(|shift| shift.x == 0.0) {
            corners.push(along_x + along_z);
        }
    }
    shifts.extend(corners);
    shifts
}
