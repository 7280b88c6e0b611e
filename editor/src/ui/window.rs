//! The system's window around the editor.

use eframe::egui::{self, ViewportBuilder};

use super::{Editor, Launch, task};
use crate::settings::WindowShape;

const SMALLEST: [f32; 2] = [800.0, 500.0];

/// Runs the editor until its window closes.
pub fn run(launch: Launch) -> anyhow::Result<()> {
    task::put_the_window_first();
    let WindowShape { size, maximized } = launch.settings.window_shape();
    let window = ViewportBuilder::default()
        .with_title("Map Editor")
        // The name of the desktop entry, by which a desktop finds the icon.
        .with_app_id("map-editor")
        .with_icon(eframe::icon_data::from_png_bytes(include_bytes!("../../../packaging/map-editor.png"))?)
        .with_inner_size(egui::Vec2::from(size).max(SMALLEST.into()))
        .with_min_inner_size(SMALLEST)
        .with_maximized(maximized);
    Ok(engine_core::host::run_window(window, |context, state| Editor::new(&context.egui_ctx, state, launch))?)
}

/// A maximized window keeps the size that it goes back to.
pub(super) fn shape_now(ctx: &egui::Context, before: WindowShape) -> WindowShape {
    let maximized = ctx.input(|input| input.viewport().maximized == Some(true));
    let size = if maximized { before.size } else { (ctx.viewport_rect().size() * ctx.zoom_factor()).round().into() };
    WindowShape { size, maximized }
}
