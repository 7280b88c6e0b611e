//! An edit that a panel's slider makes: previewed while the button is down, and one step when it is released.

use editor_edit::commands::Command;
use editor_session::tools::Intent;
use eframe::egui;

use super::request::{Request, Requests};

#[derive(Default)]
pub struct HeldEdit {
    held: Option<Command>,
    /// Whether the drag was ended early. A slider goes on reporting values until the button is released.
    is_ended: bool,
}

impl HeldEdit {
    /// Call it once a frame, with the edit that the panel's widgets were moved to, if any.
    pub fn follow(&mut self, ui: &egui::Ui, moved: Option<Command>, requests: &mut Requests) {
        let is_down = ui.input(|input| input.pointer.any_down());
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) && self.cancel() {
            requests.push(Intent::CancelPreview);
        }
        if let Some(moved) = moved.filter(|_| !self.is_ended) {
            if is_down {
                requests.push(Intent::Preview(moved.clone()));
            }
            self.held = Some(moved);
        }
        self.is_ended &= is_down;
        if !is_down && let Some(held) = self.held.take() {
            requests.push(held);
        }
    }

    /// Ends the drag as releasing the button would.
    pub fn finish(&mut self) -> Option<Request> {
        let held = self.held.take()?;
        self.is_ended = true;
        Some(held.into())
    }

    /// Drops the drag. True if there was one.
    pub fn cancel(&mut self) -> bool {
        self.is_ended |= self.held.take().is_some();
        self.is_ended
    }
}
