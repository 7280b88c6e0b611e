//! How a model is stood up, whatever axes and origin its artist gave it.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Mat3, Mat4, Vec3};

use super::Bounds;

/// The corrections that bring a model to the map's conventions: Y up, facing -Z, and its origin on the ground.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fit {
    /// The one top-level node to take, where a file holds a pack of models.
    pub node: Option<String>,
    pub up: UpAxis,
    pub facing: Facing,
    pub origin: Origin,
}

/// A setting that has a few values, each of which is one word in a file.
pub trait Keyword: Copy + Default + PartialEq + 'static {
    /// Every value, with its word.
    const ALL: &'static [(Self, &'static str)];

    fn word(self) -> &'static str {
        Self::ALL.iter().find(|(value, _)| *value == self).map_or("", |(_, word)| word)
    }

    /// The value that a word means, in any letter case.
    fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().find(|(_, own)| own.eq_ignore_ascii_case(word)).map(|(value, _)| *value)
    }
}

/// The axis of a model's file that points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum UpAxis {
    X,
    #[default]
    Y,
    Z,
    NegativeX,
    NegativeY,
    NegativeZ,
}

impl Keyword for UpAxis {
    const ALL: &'static [(Self, &'static str)] = &[
        (Self::Y, "y"),
        (Self::Z, "z"),
        (Self::X, "x"),
        (Self::NegativeY, "-y"),
        (Self::NegativeZ, "-z"),
        (Self::NegativeX, "-x"),
    ];
}

/// Where a model looks once it is upright, for somebody who stands where its front should be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Facing {
    #[default]
    Front,
    Right,
    Back,
    Left,
}

impl Keyword for Facing {
    const ALL: &'static [(Self, &'static str)] =
        &[(Self::Front, "front"), (Self::Right, "right"), (Self::Back, "back"), (Self::Left, "left")];
}

/// The point of a model that becomes its origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Origin {
    #[default]
    AsItIs,
    BottomCentre,
    /// The corner of its box that is lowest on every axis.
    Corner,
}

impl Keyword for Origin {
    const ALL: &'static [(Self, &'static str)] =
        &[(Self::AsItIs, "as-is"), (Self::BottomCentre, "bottom-centre"), (Self::Corner, "corner")];
}

impl Fit {
    /// What turns and moves a model that has these bounds. The Z of a right-handed file is the map's -Z.
    pub fn matrix(&self, bounds: Bounds, is_right_handed: bool) -> Mat4 {
        let file_z = if is_right_handed { -1.0 } else { 1.0 };
        let upright = match self.up {
            UpAxis::Y => Mat3::IDENTITY,
            UpAxis::NegativeY => Mat3::from_rotation_z(PI),
            UpAxis::X => Mat3::from_rotation_z(FRAC_PI_2),
            UpAxis::NegativeX => Mat3::from_rotation_z(-FRAC_PI_2),
            UpAxis::Z => Mat3::from_rotation_x(-FRAC_PI_2 * file_z),
            UpAxis::NegativeZ => Mat3::from_rotation_x(FRAC_PI_2 * file_z),
        };
        let yaw = match self.facing {
            Facing::Front => 0.0,
            Facing::Right => FRAC_PI_2,
            Facing::Back => PI,
            Facing::Left => -FRAC_PI_2,
        };
        // Rounding makes quarter turns exact, so that the pieces of a kit still meet.
        let turn = Mat3::from_cols_array(&(Mat3::from_rotation_y(yaw) * upright).to_cols_array().map(f32::round));
        let [one, other] = [bounds.min, bounds.max].map(|corner| turn * corner.as_vec3());
        let min = one.min(other);
        let origin = match self.origin {
            Origin::AsItIs => Vec3::ZERO,
            Origin::BottomCentre => one.midpoint(other).with_y(min.y),
            Origin::Corner => min,
        };
        Mat4::from_translation(if origin.is_finite() { -origin } else { Vec3::ZERO }) * Mat4::from_mat3(turn)
    }
}
