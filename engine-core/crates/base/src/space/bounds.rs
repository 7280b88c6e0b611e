//! Axis-aligned bounding boxes.

use easy_ext::ext;
use glam::{DAffine3, DVec3, Vec3Swizzles};

use super::footprint::Footprint;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: DVec3,
    /// The highest corner.
    pub max: DVec3,
}

impl Bounds {
    /// Whether the box holds no point.
    pub fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// The middle.
    pub fn centre(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }
}

/// Building, combining and transforming boxes.
#[ext(BoundsExt)]
pub impl Bounds {
    /// The box around nothing.
    const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// The smallest box around some points.
    fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    /// The smallest box around both.
    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The same box with a margin on every side.
    fn grown(&self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// How far a point is from its nearest point, which is 0 inside it.
    #[inline]
    fn distance_to(&self, point: DVec3) -> f64 {
        point.max(self.min).min(self.max).distance(point)
    }

    /// Whether the two overlap or touch.
    fn meets(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// Half the diagonal.
    fn radius(&self) -> f64 {
        self.min.distance(self.max) / 2.0
    }

    /// The eight corners. Bits 0, 1 and 2 of a corner's index choose the high X, Y and Z.
    fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|index| {
            DVec3::select(glam::BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0), self.max, self.min)
        })
    }

    /// The triangles of a box's faces, as indices of its corners. They are clockwise from outside.
    fn triangles() -> [[u32; 3]; 12] {
        const FACES: [[u32; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        std::array::from_fn(|index| [0, 1 + index % 2, 2 + index % 2].map(|corner| FACES[index / 2][corner]))
    }

    /// The box around this one after a transform.
    fn transformed(&self, matrix: &DAffine3) -> Self {
        if self.is_empty() {
            return *self;
        }
        let centre = matrix.transform_point3(self.centre());
        let half_extents = matrix.matrix3.abs() * ((self.max - self.min) / 2.0);
        Self { min: centre - half_extents, max: centre + half_extents }
    }

    /// The box as seen from above.
    fn footprint(&self) -> Footprint {
        Footprint { min: self.min.xz(), max: self.max.xz() }
    }
}
