//! Opening a window.

use eframe::egui;

use super::HostError;
use crate::render::NO_DRIVER;

/// Runs an egui program until its window closes, and explains a failure to start.
pub fn run_window<A: eframe::App + 'static>(
    viewport: egui::ViewportBuilder,
    create: impl FnOnce(&eframe::CreationContext<'_>, &eframe::egui_wgpu::RenderState) -> Result<A, String>,
) -> Result<(), HostError> {
    let name = viewport.title.clone().unwrap_or_default();
    // Dithering would add noise to the picture that the renderer has already finished.
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let result = eframe::run_native(
        &name,
        options,
        Box::new(|context| {
            let state = context.wgpu_render_state.as_ref().ok_or(NO_DRIVER)?;
            Ok(Box::new(create(context, state)?))
        }),
    );
    result.map_err(|error| {
        HostError(match error {
            eframe::Error::Wgpu(cause) => format!("{NO_DRIVER} ({cause})"),
            eframe::Error::AppCreation(cause) => cause.to_string(),
            other => format!("cannot open a window: {other}"),
        })
    })
}
