//! A point light or a spot light, as a map, a project or a model's file describes it.

use glam::{Mat4, Vec3};

/// The least and the most that a light's range can be.
pub const RANGES: [f64; 2] = [0.1, 1000.0];
/// The least and the most that its radius can be.
pub const RADII: [f64; 2] = [0.02, 5.0];
/// The most candela that a light can have.
pub const MAX_INTENSITY: f64 = 1e6;
/// The narrowest and the widest cone of a spot light, in degrees.
pub const CONES: [f64; 2] = [1.0, 179.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Where it is in the space of whatever carries it.
    pub position: Vec3,
    /// Which way a spot light shines in that space.
    pub direction: Vec3,
    pub is_on: bool,
    /// In sRGB.
    pub colour: [u8; 3],
    /// In candela, where a unit is a metre.
    pub intensity: f64,
    /// The distance at which it has faded to nothing. No scale changes it.
    pub range: f64,
    pub is_spot: bool,
    /// The whole angle of a spot light, in degrees.
    pub cone: f64,
    /// The share of the cone, from its edge inwards, over which it fades.
    pub softness: f64,
    /// From 0 for a steady light to 1 for one that nearly goes out.
    pub flicker: f64,
    pub is_night_only: bool,
    pub casts_shadows: bool,
    /// Whatever is nearer than this, such as its own housing, casts no shadow.
    pub radius: f64,
}

impl Default for Light {
    /// About a street lamp. As a spot light, it shines down.
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            direction: Vec3::NEG_Y,
            is_on: true,
            colour: [255, 214, 170],
            intensity: 400.0,
            range: 15.0,
            is_spot: false,
            cone: 70.0,
            softness: 0.4,
            flicker: 0.0,
            is_night_only: false,
            casts_shadows: true,
            radius: 0.1,
        }
    }
}

impl Light {
    /// The same light, in the space that a matrix leads to.
    pub fn transformed(self, matrix: Mat4) -> Self {
        Self {
            position: matrix.transform_point3(self.position),
            direction: matrix.transform_vector3(self.direction).normalize_or(Vec3::NEG_Y),
            ..self
        }
    }

    /// The angles from a spot light's axis, in radians, at which it starts to fade and has faded.
    pub fn cone_angles(&self) -> [f64; 2] {
        let outer = (self.cone / 2.0).to_radians();
        [outer * (1.0 - self.softness), outer]
    }
}
