//! Giving the window its shape once it is on the screen. Some window managers ignore what is asked before that.

use editor_session::settings::WindowShape;
use eframe::egui::{self, ViewportCommand};

/// The window is hidden during the first frame, and the system needs another to place it.
const FIRST_FRAME_ON_SCREEN: u64 = 2;
/// The room that a title bar and a task bar take, in points.
const BARS: egui::Vec2 = egui::vec2(0.0, 70.0);

/// Maximises a window that was left so, or that the screen is too small for. Call it in every frame.
pub fn follow(ctx: &egui::Context, shape: WindowShape) {
    let frame = ctx.cumulative_frame_nr();
    if frame < FIRST_FRAME_ON_SCREEN {
        ctx.request_repaint();
    } else if frame == FIRST_FRAME_ON_SCREEN {
        let screen = ctx.input(|input| input.viewport().monitor_size).map(|size| size * ctx.zoom_factor());
        let is_too_large = screen.is_some_and(|screen| (screen - BARS - shape.size.into()).min_elem() < 0.0);
        if shape.maximized || is_too_large {
            ctx.send_viewport_cmd(ViewportCommand::Maximized(true));
        }
    }
}
