//! Opening a window.

use std::panic::{self, AssertUnwindSafe};

use engine_render::NO_DRIVER;

use super::{HostError, device_failure, watch_device};

/// Runs an egui program until its window closes. It explains a failure to start, and one of the graphics device.
pub fn run_window<A: eframe::App + 'static>(
    options: eframe::NativeOptions,
    create: impl FnOnce(&eframe::CreationContext<'_>, &eframe::egui_wgpu::RenderState) -> Result<A, String>,
) -> Result<(), HostError> {
    let (name, mut ctx) = (options.viewport.title.clone().unwrap_or_default(), None);
    let create: eframe::AppCreator<'_> = Box::new(|context| {
        let state = context.wgpu_render_state.as_ref().ok_or(NO_DRIVER)?;
        watch_device(ctx.insert(context.egui_ctx.clone()), state);
        Ok(Box::new(create(context, state)?))
    });
    // Dithering would add noise to the picture that the renderer has already finished.
    let options = eframe::NativeOptions { dithering: false, ..options };
    // egui's own painter panics if the device fails in the middle of its work.
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| eframe::run_native(&name, options, create)));
    if let Some(cause) = ctx.as_ref().and_then(device_failure) {
        return Err(HostError(cause));
    }
    let result = outcome.unwrap_or_else(|fault| panic::resume_unwind(fault));
    result.map_err(|error| {
        HostError(match error {
            eframe::Error::Wgpu(cause) => format!("{NO_DRIVER} ({cause})"),
            eframe::Error::AppCreation(cause) => cause.to_string(),
            other => format!("cannot open a window: {other}"),
        })
    })
}
