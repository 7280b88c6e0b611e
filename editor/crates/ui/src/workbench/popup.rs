//! Small windows that hold the keyboard until they are answered.

use std::any::Any;

use eframe::egui;

use super::Workbench;
use super::request::Requests;

pub trait Popup: Any {
    /// Draws it. False once it has been closed.
    fn show(&mut self, ctx: &egui::Context, workbench: &Workbench, requests: &mut Requests) -> bool;

    /// Whether the map may be closed beneath it. One that would lose something says so to the user.
    fn allows_closing(&mut self) -> bool {
        true
    }
}

impl Workbench {
    pub fn open_popup(&mut self, popup: impl Popup) {
        self.popup = Some(Box::new(popup));
    }

    /// The popup that is open, if it is of this type.
    pub fn popup_mut<T: Popup>(&mut self) -> Option<&mut T> {
        (self.popup.as_deref_mut()? as &mut dyn Any).downcast_mut()
    }

    pub fn show_popup(&mut self, requests: &mut Requests) {
        let Some(mut popup) = self.popup.take() else { return };
        if popup.show(&self.ctx, self, requests) {
            self.popup = Some(popup);
        } else {
            self.ctx.request_repaint();
        }
    }
}
