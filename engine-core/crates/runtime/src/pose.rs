//! Where something is, how it is turned and how large it is.

use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DQuat, DVec3};

/// A location, a rotation and a scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// Where the origin is.
    pub location: DVec3,
    /// Applied after the scale.
    pub rotation: DQuat,
    /// A negative factor mirrors.
    pub scale: DVec3,
}

impl Pose {
    /// The pose that changes nothing.
    pub const IDENTITY: Self = Self::at(DVec3::ZERO);

    /// A pose that only moves.
    pub const fn at(location: DVec3) -> Self {
        Self { location, rotation: DQuat::IDENTITY, scale: DVec3::ONE }
    }

    /// Scales, then turns, then moves.
    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.location)
    }
}

/// The radians, from -π to π, by which one angle must turn to become another.
pub fn shortest_turn(from: f64, to: f64) -> f64 {
    (to - from + PI).rem_euclid(TAU) - PI
}
