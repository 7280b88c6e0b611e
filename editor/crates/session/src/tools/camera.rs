//! The editor's camera: fly, orbit, pan, zoom and frame.

use std::f64::consts::{FRAC_PI_2, PI};

use engine_base::space::{Bounds, facing, yaw_and_pitch};
use engine_level::prelude::*;
use engine_level::scene::Camera;
use engine_render::View;
use glam::{DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};

const RADIANS_PER_POINT: f64 = 0.005;
const STEEPEST: f64 = FRAC_PI_2 - 1e-3;
const GLIDE_SECONDS: f64 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraRig {
    eye: DVec3,
    yaw: f64,
    pitch: f64,
    /// How far away the things of interest are. It stands in where the cursor is over nothing.
    focus: f64,
    /// Units a second.
    pub fly_speed: f64,
    glide: Option<Glide>,
    /// In an orthographic view, the yaw and pitch that perspective comes back with.
    perspective_angles: Option<(f64, f64)>,
}

/// A view along an axis, with no perspective.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AxisView {
    Right,
    Top,
    Back,
    Left,
    Bottom,
    Front,
}

impl AxisView {
    pub const ALL: [Self; 6] = [Self::Right, Self::Top, Self::Back, Self::Left, Self::Bottom, Self::Front];

    /// The axis that it looks along.
    pub fn axis(self) -> usize {
        self as usize % 3
    }

    /// The side of things that it shows.
    pub fn side(self) -> DVec3 {
        DVec3::AXES[self.axis()] * if (self as usize) < 3 { 1.0 } else { -1.0 }
    }

    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 3) % 6]
    }

    fn angles(self) -> (f64, f64) {
        [(-FRAC_PI_2, 0.0), (0.0, FRAC_PI_2), (PI, 0.0), (FRAC_PI_2, 0.0), (0.0, -FRAC_PI_2), (0.0, 0.0)][self as usize]
    }
}

/// What a bookmark remembers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CameraPose {
    eye: [f64; 3],
    yaw: f64,
    pitch: f64,
    focus: f64,
    view: Option<AxisView>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Glide {
    from: DVec3,
    to: DVec3,
    seconds: f64,
}

impl Default for CameraRig {
    fn default() -> Self {
        // At a slant, so that no axis of the gizmo hides behind another.
        let (yaw, pitch, focus) = (-0.45, 0.42, 60.0);
        Self {
            eye: facing(yaw, pitch) * DVec3::NEG_Z * focus,
            yaw,
            pitch,
            focus,
            fly_speed: 30.0,
            glide: None,
            perspective_angles: None,
        }
    }
}

impl CameraRig {
    pub fn camera(&self) -> Camera {
        let camera = Camera::new(self.eye, self.rotation());
        let far = camera.far.max(self.focus * 10.0);
        let Some(view) = self.axis_view() else {
            return Camera { far, near: (self.focus / 500.0).clamp(0.002, camera.near), ..camera };
        };
        // From above nothing is cut off. From the side, zooming in gets past the hills in the way.
        let near = if view.axis() == 1 { -far } else { -10.0 };
        Camera { far, near, orthographic: Some(camera.reach(1.0).y * self.focus), ..camera }
    }

    pub fn axis_view(&self) -> Option<AxisView> {
        self.perspective_angles.and(AxisView::ALL.into_iter().find(|view| view.angles() == (self.yaw, self.pitch)))
    }

    /// Looks at `target` along an axis, or with `None` in perspective as before.
    pub fn set_view(&mut self, view: Option<AxisView>, target: DVec3) {
        if self.perspective_angles.is_none() {
            self.focus = self.eye.distance(target).max(0.2);
        }
        let in_perspective = self.perspective_angles.unwrap_or((self.yaw, self.pitch));
        (self.yaw, self.pitch) = view.map_or(in_perspective, AxisView::angles);
        self.perspective_angles = view.map(|_| in_perspective);
        self.move_to(target - self.rotation() * DVec3::Z * self.focus);
    }

    /// The middle of the picture, as far away as the things of interest.
    pub fn target(&self) -> DVec3 {
        self.eye + self.rotation() * DVec3::Z * self.focus
    }

    pub fn pose(&self) -> CameraPose {
        CameraPose { eye: self.eye.into(), yaw: self.yaw, pitch: self.pitch, focus: self.focus, view: self.axis_view() }
    }

    pub fn take_pose(&mut self, pose: CameraPose) {
        self.set_view(pose.view, self.target());
        if pose.view.is_none() {
            (self.yaw, self.pitch) = (pose.yaw, pose.pitch.clamp(-STEEPEST, STEEPEST));
        }
        (self.eye, self.focus) = (pose.eye.into(), pose.focus.max(0.2));
    }

    pub fn view(&self) -> View {
        View { focus: self.focus, ..View::new(self.camera()) }
    }

    pub fn yaw(&self) -> f64 {
        self.yaw
    }

    pub fn focus(&self) -> f64 {
        self.focus
    }

    fn rotation(&self) -> DQuat {
        facing(self.yaw, self.pitch)
    }

    pub fn look_from(&mut self, eye: DVec3, target: DVec3) {
        (self.yaw, self.pitch) = yaw_and_pitch(target - eye);
        (self.eye, self.focus, self.glide) = (eye, eye.distance(target), None);
    }

    /// Turns on the spot, by a movement of the pointer. That ends an orthographic view.
    pub fn look(&mut self, by: DVec2) {
        if by == DVec2::ZERO {
            return;
        }
        self.perspective_angles = None;
        self.yaw += by.x * RADIANS_PER_POINT;
        self.pitch = (self.pitch + by.y * RADIANS_PER_POINT).clamp(-STEEPEST, STEEPEST);
    }

    /// Turns about a point, which stays where it is in the picture.
    pub fn orbit(&mut self, pivot: DVec3, by: DVec2) {
        let seen = self.rotation().inverse() * (self.eye - pivot);
        self.look(by);
        self.move_to(pivot + self.rotation() * seen);
        self.focus = if self.perspective_angles.is_some() { self.focus } else { seen.length() };
    }

    /// Slides sideways, so that `grabbed` follows the pointer in a viewport `height` points high.
    pub fn pan(&mut self, grabbed: DVec3, by: DVec2, height: f64) {
        let camera = self.camera();
        let units_per_point = 2.0 * camera.half_picture((grabbed - self.eye).dot(camera.forward()), 1.0).y / height;
        self.move_to(self.eye + self.rotation() * DVec3::new(-by.x, by.y, 0.0) * units_per_point);
    }

    /// Multiplies the distance to a point by `factor`.
    pub fn zoom(&mut self, towards: DVec3, factor: f64) {
        if self.perspective_angles.is_some() {
            let (target, forward, focus) =
                (self.target(), self.camera().forward(), (self.focus * factor).clamp(0.2, 1e6));
            let sideways = (towards - target).reject_from_normalized(forward) * (1.0 - focus / self.focus);
            self.focus = focus;
            return self.move_to(target + sideways - forward * focus);
        }
        let distance = (self.eye.distance(towards) * factor).clamp(0.2, 1e6);
        self.move_to(towards + (self.eye - towards).normalize_or(-self.camera().forward()) * distance);
        self.focus = distance;
    }

    /// `direction` is right, up and forward. Up is the world's.
    pub fn fly(&mut self, direction: DVec3, seconds: f64) {
        let heading = self.rotation() * direction.with_y(0.0) + DVec3::Y * direction.y;
        self.move_to(self.eye + heading.normalize_or_zero() * self.fly_speed * seconds);
    }

    /// Starts a glide to where the box fills the picture, looking the same way.
    pub fn frame(&mut self, bounds: &Bounds, aspect: f64) {
        if !bounds.is_empty() {
            // From below or level, the ground would be in the way.
            self.pitch = if self.perspective_angles.is_some() { self.pitch } else { self.pitch.max(0.2) };
            let fit = self.camera().distance_to_fit(bounds, aspect);
            self.focus = (fit * 1.05 + bounds.radius().min(6.0)).max(0.5);
            self.glide = Some(Glide {
                from: self.eye,
                to: bounds.centre() - self.camera().forward() * self.focus,
                seconds: 0.0,
            });
        }
    }

    /// Carries a glide on. True while there is more of it.
    pub fn advance(&mut self, seconds: f64) -> bool {
        let Some(glide) = &mut self.glide else { return false };
        glide.seconds += seconds;
        let left = (1.0 - glide.seconds / GLIDE_SECONDS).max(0.0);
        self.eye = glide.to.lerp(glide.from, left.powi(3));
        self.glide.take_if(|_| left == 0.0);
        self.glide.is_some()
    }

    /// Ends a glide at once.
    pub fn arrive(&mut self) {
        self.advance(GLIDE_SECONDS);
    }

    fn move_to(&mut self, eye: DVec3) {
        (self.eye, self.glide) = (eye, None);
    }
}
