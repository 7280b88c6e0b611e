//! Keeping a captured pointer on the game, in the way that each window system allows.
//!
//! macOS and Wayland lock it where it is. X11 and Windows confine it to the window, where it has to be brought back from
//! the edges. Neither way does for the others: macOS cannot confine a pointer, X11 cannot lock one, and Wayland cannot
//! move one that is only confined.

use eframe::egui::os::OperatingSystem;
use eframe::egui::{self, CursorGrab, Rect, ViewportCommand};

/// How near to the picture's edge a confined pointer may come, in points.
const MARGIN: f32 = 40.0;

/// Captures and hides the pointer, or frees and shows it.
pub fn set_captured(ctx: &egui::Context, is_captured: bool) {
    let grab = match is_captured {
        true if can_lock(ctx) => CursorGrab::Locked,
        true => CursorGrab::Confined,
        false => CursorGrab::None,
    };
    ctx.send_viewport_cmd(ViewportCommand::CursorGrab(grab));
    ctx.send_viewport_cmd(ViewportCommand::CursorVisible(!is_captured));
}

/// Keeps the clicks of a captured pointer from whatever is around the picture. Call it in every frame.
pub fn keep_on(ui: &egui::Ui, picture: Rect) {
    let Some(pointer) = ui.input(|input| input.pointer.latest_pos()) else { return };
    if !can_lock(ui) {
        if !picture.shrink(MARGIN).contains(pointer) {
            ui.send_viewport_cmd(ViewportCommand::CursorPosition(picture.center()));
        }
    } else if !picture.contains(pointer) {
        // A key has locked it there, as the end of typing does. Moving it would unlock it on macOS, so it is covered.
        let window = ui.content_rect();
        let cover = egui::Area::new(ui.scope_id().with("cover")).fixed_pos(window.min);
        cover.show(ui, |ui| ui.allocate_space(window.size()));
    }
}

fn can_lock(ctx: &egui::Context) -> bool {
    // Wayland is the one window system that does not tell a window where it is.
    let is_wayland = ctx.os() == OperatingSystem::Nix && ctx.input(|input| input.viewport().inner_rect.is_none());
    is_wayland || ctx.os().is_mac()
}
