//! The editor's camera: fly, orbit, pan, zoom and frame.

use std::f64::consts::{FRAC_PI_2, PI};

use engine_base::space::{Bounds, facing, yaw_and_pitch};
use engine_level::prelude::*;
use engine_level::scene::Camera;
use engine_render::View;
use glam::{DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};

const RADIANS_PER_POINT: f64 = 0.005;
/// The largest pitch of a perspective view, which is just short of straight up or down.
const STEEPEST: f64 = FRAC_PI_2 - 1e-3;
const GLIDE_SECONDS: f64 = 0.35;
/// The limits of the distance that zooming can reach.
const NEAREST: f64 = 0.2;
const FARTHEST: f64 = 1e6;

/// The position and direction of the editor's camera, and the ways of moving it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraRig {
    eye: DVec3,
    angles: Angles,
    /// How far away the things of interest are. It stands in where the cursor is over nothing.
    focus: f64,
    /// The speed of flying, in units a second.
    pub fly_speed: f64,
    glide: Option<Glide>,
    /// In an orthographic view, the yaw and pitch that perspective comes back with.
    perspective_angles: Option<Angles>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Angles {
    yaw: f64,
    pitch: f64,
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

    /// The axis that the view looks along.
    pub fn axis(self) -> usize {
        match self {
            Self::Right | Self::Left => 0,
            Self::Top | Self::Bottom => 1,
            Self::Back | Self::Front => 2,
        }
    }

    /// The side of things that the view shows, as a direction.
    pub fn side(self) -> DVec3 {
        match self {
            Self::Right | Self::Top | Self::Back => DVec3::AXES[self.axis()],
            Self::Left | Self::Bottom | Self::Front => -DVec3::AXES[self.axis()],
        }
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Right => Self::Left,
            Self::Top => Self::Bottom,
            Self::Back => Self::Front,
            Self::Left => Self::Right,
            Self::Bottom => Self::Top,
            Self::Front => Self::Back,
        }
    }

    fn angles(self) -> Angles {
        match self {
            Self::Right => Angles { yaw: -FRAC_PI_2, pitch: 0.0 },
            Self::Top => Angles { yaw: 0.0, pitch: FRAC_PI_2 },
            Self::Back => Angles { yaw: PI, pitch: 0.0 },
            Self::Left => Angles { yaw: FRAC_PI_2, pitch: 0.0 },
            Self::Bottom => Angles { yaw: 0.0, pitch: -FRAC_PI_2 },
            Self::Front => Angles { yaw: 0.0, pitch: 0.0 },
        }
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

/// An animated move of the eye, and how long it has lasted.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Glide {
    from: DVec3,
    to: DVec3,
    seconds: f64,
}

impl Default for CameraRig {
    fn default() -> Self {
        // The view is at a slant, so that no axis of the gizmo hides behind another.
        let angles = Angles { yaw: -0.45, pitch: 0.42 };
        let focus = 60.0;
        Self {
            eye: facing(angles.yaw, angles.pitch) * DVec3::NEG_Z * focus,
            angles,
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
        Camera { far, near, orthographic: Some(camera.half_extents(1.0).y * self.focus), ..camera }
    }

    /// The orthographic view that the camera is in. `None` in perspective.
    pub fn axis_view(&self) -> Option<AxisView> {
        if !self.is_orthographic() {
            return None;
        }
        AxisView::ALL.into_iter().find(|view| view.angles() == self.angles)
    }

    fn is_orthographic(&self) -> bool {
        self.perspective_angles.is_some()
    }

    /// Looks at `target` along an axis, or with `None` in perspective as before.
    pub fn set_view(&mut self, view: Option<AxisView>, target: DVec3) {
        if !self.is_orthographic() {
            self.focus = self.eye.distance(target).max(NEAREST);
        }
        let in_perspective = self.perspective_angles.take().unwrap_or(self.angles);
        if let Some(view) = view {
            self.angles = view.angles();
            self.perspective_angles = Some(in_perspective);
        } else {
            self.angles = in_perspective;
        }
        self.move_to(target - self.rotation() * DVec3::Z * self.focus);
    }

    /// The middle of the picture, as far away as the things of interest.
    pub fn target(&self) -> DVec3 {
        self.eye + self.rotation() * DVec3::Z * self.focus
    }

    pub fn pose(&self) -> CameraPose {
        let Angles { yaw, pitch } = self.angles;
        CameraPose { eye: self.eye.into(), yaw, pitch, focus: self.focus, view: self.axis_view() }
    }

    pub fn take_pose(&mut self, pose: CameraPose) {
        self.set_view(pose.view, self.target());
        if pose.view.is_none() {
            self.angles = Angles { yaw: pose.yaw, pitch: pose.pitch.clamp(-STEEPEST, STEEPEST) };
        }
        self.eye = pose.eye.into();
        self.focus = pose.focus.max(NEAREST);
    }

    pub fn view(&self) -> View {
        View { focus: self.focus, ..View::new(self.camera()) }
    }

    pub fn yaw(&self) -> f64 {
        self.angles.yaw
    }

    pub fn focus(&self) -> f64 {
        self.focus
    }

    fn rotation(&self) -> DQuat {
        facing(self.angles.yaw, self.angles.pitch)
    }

    pub fn look_from(&mut self, eye: DVec3, target: DVec3) {
        let (yaw, pitch) = yaw_and_pitch(target - eye);
        self.angles = Angles { yaw, pitch };
        self.focus = eye.distance(target);
        self.move_to(eye);
    }

    /// Turns on the spot, by a movement of the pointer. That ends an orthographic view.
    pub fn look(&mut self, by: DVec2) {
        if by == DVec2::ZERO {
            return;
        }
        self.perspective_angles = None;
        self.angles.yaw += by.x * RADIANS_PER_POINT;
        self.angles.pitch = (self.angles.pitch + by.y * RADIANS_PER_POINT).clamp(-STEEPEST, STEEPEST);
    }

    /// Turns about a point, which stays where it is in the picture.
    pub fn orbit(&mut self, pivot: DVec3, by: DVec2) {
        let offset = self.rotation().inverse() * (self.eye - pivot);
        self.look(by);
        self.move_to(pivot + self.rotation() * offset);
        if !self.is_orthographic() {
            self.focus = offset.length();
        }
    }

    /// Turns the world clockwise, as seen from above, about the upright through a point.
    pub fn twist(&mut self, pivot: DVec3, radians: f64) {
        self.orbit(pivot, DVec2::new(-radians / RADIANS_PER_POINT, 0.0));
    }

    /// Slides sideways, so that `grabbed` follows the pointer in a viewport `height` points high.
    pub fn pan(&mut self, grabbed: DVec3, by: DVec2, height: f64) {
        let camera = self.camera();
        let units_per_point = 2.0 * camera.half_picture((grabbed - self.eye).dot(camera.forward()), 1.0).y / height;
        self.move_to(self.eye + self.rotation() * DVec3::new(-by.x, by.y, 0.0) * units_per_point);
    }

    /// Multiplies the distance to a point by `factor`.
    pub fn zoom(&mut self, towards: DVec3, factor: f64) {
        if self.is_orthographic() {
            let target = self.target();
            let forward = self.camera().forward();
            let focus = (self.focus * factor).clamp(NEAREST, FARTHEST);
            let sideways = (towards - target).reject_from_normalized(forward) * (1.0 - focus / self.focus);
            self.focus = focus;
            return self.move_to(target + sideways - forward * focus);
        }
        let distance = (self.eye.distance(towards) * factor).clamp(NEAREST, FARTHEST);
        self.move_to(towards + (self.eye - towards).normalize_or(-self.camera().forward()) * distance);
        self.focus = distance;
    }

    /// Flies for a while. `direction` is given as right, up and forward, and its up is the world's.
    pub fn fly(&mut self, direction: DVec3, seconds: f64) {
        let heading = self.rotation() * direction.with_y(0.0) + DVec3::Y * direction.y;
        self.move_to(self.eye + heading.normalize_or_zero() * self.fly_speed * seconds);
    }

    /// Starts a glide to where the box fills the picture, looking the same way.
    pub fn frame(&mut self, bounds: &Bounds, aspect: f64) {
        if bounds.is_empty() {
            return;
        }
        if !self.is_orthographic() {
            // From below or level, the ground would be in the way.
            self.angles.pitch = self.angles.pitch.max(0.2);
        }
        let fit = self.camera().distance_to_fit(bounds, aspect);
        self.focus = (fit * 1.05 + bounds.radius().min(6.0)).max(0.5);
        let to = bounds.centre() - self.camera().forward() * self.focus;
        self.glide = Some(Glide { from: self.eye, to, seconds: 0.0 });
    }

    /// Carries a glide on. True while there is more of it.
    pub fn advance(&mut self, seconds: f64) -> bool {
        let Some(glide) = &mut self.glide else { return false };
        glide.seconds += seconds;
        let left = (1.0 - glide.seconds / GLIDE_SECONDS).max(0.0);
        self.eye = glide.to.lerp(glide.from, left.powi(3));
        if left == 0.0 {
            self.glide = None;
        }
        self.glide.is_some()
    }

    /// Ends a glide at once.
    pub fn arrive(&mut self) {
        self.advance(GLIDE_SECONDS);
    }

    fn move_to(&mut self, eye: DVec3) {
        self.eye = eye;
        self.glide = None;
    }
}
