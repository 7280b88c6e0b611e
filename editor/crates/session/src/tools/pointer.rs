//! The mouse, as the tools see it.

use glam::DVec2;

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
    /// In seconds.
    pub now: f64,
}

impl Pointer {
    /// Where the pointer is, if it is over the viewport.
    pub fn hover(&self) -> Option<DVec2> {
        if self.is_over { self.position } else { None }
    }
}
