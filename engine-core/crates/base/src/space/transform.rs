//! Position, rotation and scale.

use glam::{DAffine3, DVec3};

use super::rotation::RotationOrder;

/// A position, three angles in radians and three scale factors, as a map writes them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Where the origin goes.
    pub pos: DVec3,
    /// Radians about X, Y and Z.
    pub rotate: DVec3,
    /// Factors along X, Y and Z. A negative one mirrors.
    pub scale: DVec3,
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self { pos: DVec3::ZERO, rotate: DVec3::ZERO, scale: DVec3::ONE };

    /// A transform that only moves.
    pub const fn at(pos: DVec3) -> Self {
        Self { pos, ..Self::IDENTITY }
    }

    /// Scales, then turns, then moves.
    pub fn matrix(&self, order: RotationOrder) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, order.rotation(self.rotate), self.pos)
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}
