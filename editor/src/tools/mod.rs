//! What the pointer does in the viewport: state machines that know nothing of egui.

mod camera;
mod gizmo;
mod place;
mod toolbox;

pub use camera::CameraRig;
use engine_core::map::{Declaration, ObjectId, ZoneId};
use engine_core::scene::Camera;
use engine_core::space::Ray;
pub use gizmo::GizmoKind;
use glam::DVec2;
pub use toolbox::{Feedback, Toolbox};

use crate::edit::Command;

#[derive(Clone, Debug, PartialEq)]
pub enum Tool {
    Select,
    Gizmo(GizmoKind),
    Place(Declaration),
}

/// The viewport's camera and size, which turn points of it into rays and back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    pub camera: Camera,
    pub size: DVec2,
}

impl Lens {
    pub fn aspect(&self) -> f64 {
        self.size.x.max(1.0) / self.size.y.max(1.0)
    }

    /// Points count from the viewport's top left.
    pub fn ray(&self, point: DVec2) -> Ray {
        self.camera.ray((point / self.size - 0.5) * DVec2::new(2.0, -2.0), self.aspect())
    }

    pub fn project(&self, in_world: glam::DVec3) -> Option<DVec2> {
        self.camera.project(in_world, self.aspect()).map(|point| (point * DVec2::new(0.5, -0.5) + 0.5) * self.size)
    }
}

/// The pointer and its main button during one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pointer {
    /// From the viewport's top left. It may be outside during a drag.
    pub position: Option<DVec2>,
    /// Over the viewport, with nothing in between, and not steering the camera.
    pub is_over: bool,
    /// Where the button went down during this frame.
    pub pressed_at: Option<DVec2>,
    pub is_down: bool,
    pub ctrl: bool,
    pub shift: bool,
}

/// What a tool or a panel wants done to the document.
#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    Edit(Command),
    Preview(Command),
    CancelPreview,
    Select(Vec<ObjectId>),
    Toggle(ObjectId),
    MakeCurrent(ZoneId),
}

/// A number without the noise of a mouse: to three decimals.
pub fn tidy(number: f64) -> f64 {
    (number * 1e3).round() / 1e3
}
