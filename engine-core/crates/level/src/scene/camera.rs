//! A point of view. Its matrices are relative to the eye, so that nothing shakes far from the origin.

use engine_assets::prelude::*;
use engine_base::space::{Bounds, Ray, facing, yaw_and_pitch};
use glam::dcamera::lh::proj::directx;
use glam::{DMat4, DQuat, DVec2, DVec3};

/// Where the world is seen from, and through what lens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub eye: DVec3,
    /// It looks along its own +Z.
    pub rotation: DQuat,
    /// The vertical field of view, in radians.
    pub vertical_view: f64,
    /// Half the picture's height in the world, for a view with no perspective.
    pub orthographic: Option<f64>,
    /// The distance of the near plane, which may lie behind the eye of an orthographic view.
    pub near: f64,
    /// Fog hides everything at this distance.
    pub far: f64,
}

impl Camera {
    const VERTICAL_VIEW: f64 = std::f64::consts::FRAC_PI_3;
    const FAR: f64 = 2000.0;

    pub fn new(eye: DVec3, rotation: DQuat) -> Self {
        Self { eye, rotation, vertical_view: Self::VERTICAL_VIEW, orthographic: None, near: 0.1, far: Self::FAR }
    }

    pub fn looking_at(eye: DVec3, target: DVec3) -> Self {
        let (yaw, pitch) = yaw_and_pitch(target - eye);
        Self::new(eye, facing(yaw, pitch))
    }

    /// How far from its middle the eye must be to see all of a box, looking the way that it does now.
    pub fn distance_to_fit(&self, bounds: &Bounds, aspect: f64) -> f64 {
        let half_size = self.half_extents(aspect);
        let corners = bounds.corners().map(|corner| self.rotation.inverse() * (corner - bounds.centre()));
        corners.iter().map(|corner| (corner.truncate().abs() / half_size).max_element() - corner.z).fold(0.0, f64::max)
    }

    pub fn forward(&self) -> DVec3 {
        self.rotation * DVec3::Z
    }

    /// The matrix from positions relative to the eye to view space.
    pub fn view(&self) -> DMat4 {
        DMat4::from_quat(self.rotation.inverse())
    }

    /// The matrix from view space to clip space.
    ///
    /// Depth runs from 1 at the near plane to 0 at infinity, which spreads a float's precision evenly.
    pub fn projection(&self, aspect: f64) -> DMat4 {
        let half = self.half_picture(0.0, aspect);
        match self.orthographic {
            Some(_) => directx::orthographic(-half.x, half.x, -half.y, half.y, self.far, self.near),
            None => directx::perspective_infinite_reverse(self.vertical_view, aspect, self.near),
        }
    }

    /// The ray through a point of the picture, from (-1, -1) at its bottom left to (1, 1).
    pub fn ray(&self, point: DVec2, aspect: f64) -> Ray {
        let at_depth = |depth| self.rotation * (point * self.half_picture(depth, aspect)).extend(depth);
        match self.orthographic {
            Some(_) => Ray { origin: self.eye + at_depth(self.near), direction: self.forward() },
            None => Ray { origin: self.eye, direction: at_depth(1.0).normalize() },
        }
    }

    /// The point of the picture that shows a point of the world, unless that is behind the eye.
    pub fn project(&self, point: DVec3, aspect: f64) -> Option<DVec2> {
        let seen = self.rotation.inverse() * (point - self.eye);
        (seen.z > self.near).then(|| seen.truncate() / self.half_picture(seen.z, aspect))
    }

    /// Half the picture's width and height in the world, at some distance ahead.
    pub fn half_picture(&self, depth: f64, aspect: f64) -> DVec2 {
        match self.orthographic {
            Some(half_height) => half_height * DVec2::new(aspect, 1.0),
            None => self.half_extents(aspect) * depth,
        }
    }

    /// Half the picture's width and height, one unit ahead.
    pub fn half_extents(&self, aspect: f64) -> DVec2 {
        (self.vertical_view / 2.0).tan() * DVec2::new(aspect, 1.0)
    }
}
