//! Rays, for picking and for finding the ground.

use glam::{DAffine3, DVec3};

use super::bounds::Bounds;

/// A half line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: DVec3,
    /// Where it goes. Distances along the ray count in lengths of this.
    pub direction: DVec3,
}

impl Ray {
    /// The point `distance` along the ray.
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// The same ray in another space. Distances along it keep their meaning.
    pub fn transformed(&self, matrix: &DAffine3) -> Self {
        Self { origin: matrix.transform_point3(self.origin), direction: matrix.transform_vector3(self.direction) }
    }

    /// The distances at which the ray enters and leaves a box. It enters at 0 if it starts inside.
    pub fn through(&self, bounds: &Bounds) -> Option<(f64, f64)> {
        let mut enter = 0.0;
        let mut leave = f64::INFINITY;
        for axis in 0..3 {
            let low = bounds.min[axis] - self.origin[axis];
            let high = bounds.max[axis] - self.origin[axis];
            if low > high || (self.direction[axis] == 0.0 && (low > 0.0 || high < 0.0)) {
                return None;
            }
            if self.direction[axis] != 0.0 {
                let to_low = low / self.direction[axis];
                let to_high = high / self.direction[axis];
                enter = to_low.min(to_high).max(enter);
                leave = to_low.max(to_high).min(leave);
            }
        }
        if enter <= leave { Some((enter, leave)) } else { None }
    }
}
