//! Opening a window.

use std::panic::{self, AssertUnwindSafe};

use engine_render::NO_DRIVER;

use crate::device::{device_failure, watch_device};
use crate::error::HostError;

/// Why a window did not open, or had to close.
#[derive(Debug, thiserror::Error)]
enum WindowError {
    #[error("{NO_DRIVER} ({0})")]
    NoDriver(eframe::egui_wgpu::WgpuError),
    /// The program's own refusal to start.
    #[error("{0}")]
    Refused(Box<dyn std::error::Error + Send + Sync>),
    #[error("cannot open a window: {0}")]
    CannotOpen(eframe::Error),
    #[error("{0}")]
    DeviceFailed(String),
}

impl From<eframe::Error> for WindowError {
    fn from(error: eframe::Error) -> Self {
        match error {
            eframe::Error::Wgpu(cause) => Self::NoDriver(cause),
            eframe::Error::AppCreation(cause) => Self::Refused(cause),
            other => Self::CannotOpen(other),
        }
    }
}

/// Runs an egui program until its window closes. It explains a failure to start, and one of the graphics device.
pub fn run_window<A: eframe::App + 'static>(
    options: eframe::NativeOptions,
    create: impl FnOnce(
        &eframe::CreationContext<'_>,
        &eframe::egui_wgpu::RenderState,
    ) -> Result<A, Box<dyn std::error::Error + Send + Sync>>,
) -> Result<(), HostError> {
    let name = options.viewport.title.clone().unwrap_or_default();
    let mut ctx = None;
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
        return Err(HostError::new(WindowError::DeviceFailed(cause)));
    }
    let result = outcome.unwrap_or_else(|payload| panic::resume_unwind(payload));
    result.map_err(|error| HostError::new(WindowError::from(error)))
}
