//! Giving a window its shape once it is on the screen. Some window managers ignore what is asked before that.

use eframe::egui::{self, ViewportBuilder, ViewportCommand};

/// The window is hidden during the first frame, and the system needs another to place it.
const FIRST_FRAME_ON_SCREEN: u64 = 2;
/// The room that a title bar and a task bar take, in points.
const BARS: egui::Vec2 = egui::vec2(0.0, 70.0);

/// Maximises a window that asks for that, or that the screen is too small for.
pub struct FirstShape {
    size: egui::Vec2,
    is_maximized: bool,
}

impl FirstShape {
    pub fn of(viewport: &ViewportBuilder) -> Self {
        Self { size: viewport.inner_size.unwrap_or_default(), is_maximized: viewport.maximized == Some(true) }
    }
}

impl egui::Plugin for FirstShape {
    fn debug_name(&self) -> &'static str {
        "first shape"
    }

    fn on_begin_pass(&mut self, ui: &mut egui::Ui) {
        let ctx = ui.ctx();
        let frame = ctx.cumulative_frame_nr();
        if frame < FIRST_FRAME_ON_SCREEN {
            ctx.request_repaint();
        } else if frame == FIRST_FRAME_ON_SCREEN {
            let screen = ctx.input(|input| input.viewport().monitor_size).map(|size| size * ctx.zoom_factor());
            let is_too_large = screen.is_some_and(|screen| (screen - BARS - self.size).min_elem() < 0.0);
            if self.is_maximized || is_too_large {
                ctx.send_viewport_cmd(ViewportCommand::Maximized(true));
            }
        }
    }
}
