//! The editor's camera: fly, orbit, pan, zoom and frame.

use std::f64::consts::FRAC_PI_2;

use engine_core::render::View;
use engine_core::scene::Camera;
use engine_core::space::{Bounds, facing, yaw_and_pitch};
use glam::{DQuat, DVec2, DVec3};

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
        Self { eye: facing(yaw, pitch) * DVec3::NEG_Z * focus, yaw, pitch, focus, fly_speed: 30.0, glide: None }
    }
}

impl CameraRig {
    pub fn camera(&self) -> Camera {
        let camera = Camera::new(self.eye, self.rotation());
        Camera {
            far: camera.far.max(self.focus * 10.0),
            near: (self.focus / 500.0).clamp(0.002, camera.near),
            ..camera
        }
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

    /// Turns on the spot, by a movement of the pointer.
    pub fn look(&mut self, by: DVec2) {
        self.yaw += by.x * RADIANS_PER_POINT;
        self.pitch = (self.pitch + by.y * RADIANS_PER_POINT).clamp(-STEEPEST, STEEPEST);
    }

    /// Turns about a point, which stays where it is in the picture.
    pub fn orbit(&mut self, pivot: DVec3, by: DVec2) {
        let seen = self.rotation().inverse() * (self.eye - pivot);
        self.look(by);
        self.move_to(pivot + self.rotation() * seen);
        self.focus = seen.length();
    }

    /// Slides sideways, so that `grabbed` follows the pointer in a viewport `height` points high.
    pub fn pan(&mut self, grabbed: DVec3, by: DVec2, height: f64) {
        let camera = self.camera();
        let units_per_point = 2.0 * camera.reach(1.0).y * (grabbed - self.eye).dot(camera.forward()) / height;
        self.move_to(self.eye + self.rotation() * DVec3::new(-by.x, by.y, 0.0) * units_per_point);
    }

    /// Multiplies the distance to a point by `factor`.
    pub fn zoom(&mut self, towards: DVec3, factor: f64) {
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
            self.pitch = self.pitch.max(0.2);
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
