//! Opening a window, with the first graphics backend that works.

use std::panic::{self, AssertUnwindSafe};

use eframe::egui_wgpu::{RenderState, WgpuSetup};
use eframe::{CreationContext, NativeOptions, wgpu};
use engine_base::panic::panic_message;
use engine_render::{NO_DRIVER, try_backends};

use crate::device::{device_failure, watch_device};
use crate::error::HostError;
use crate::first_shape::FirstShape;

type Refusal = Box<dyn std::error::Error + Send + Sync>;

/// Why a window did not open, or had to close.
#[derive(Debug, thiserror::Error)]
enum WindowError {
    #[error("{NO_DRIVER} ({0})")]
    NoDriver(BackendFailure),
    /// The program's own refusal to start.
    #[error("{0}")]
    Refused(Refusal),
    #[error("cannot open a window: {0}")]
    CannotOpen(eframe::Error),
    #[error("{0}")]
    DeviceFailed(String),
}

/// Why a backend gave no adapter, device or surface.
#[derive(Debug, thiserror::Error)]
enum BackendFailure {
    #[error(transparent)]
    Error(eframe::egui_wgpu::WgpuError),
    /// wgpu panics where a surface cannot be configured, or a shader cannot be compiled.
    #[error("{0}")]
    Panic(String),
    #[error("no window opened")]
    NoWindow,
}

/// Runs an egui program until its window closes. It explains a failure to start, and one of the graphics device.
pub fn run_window<A: eframe::App + 'static>(
    options: NativeOptions,
    create: impl FnOnce(&CreationContext<'_>, &RenderState) -> Result<A, Refusal>,
) -> Result<(), HostError> {
    // Dithering would add noise to the picture that the renderer has already finished.
    let mut options = NativeOptions { dithering: false, ..options };
    #[cfg(target_os = "linux")]
    crate::xwayland::suit_wayland_desktop(&mut options);
    let mut create = Some(create);
    let outcome = try_backends(|backends| match attempt(&mut options, backends, &mut create) {
        // An event loop that a panic has cut short uses its next run to wind down.
        Err(BackendFailure::NoWindow) => attempt(&mut options, backends, &mut create),
        outcome => outcome,
    });
    outcome.map_err(WindowError::NoDriver).flatten().map_err(HostError::new)
}

/// Runs the program on one of some backends. It takes `create` only once there is a window to draw in.
///
/// The outer error is one that another backend might not have.
fn attempt<A: eframe::App + 'static>(
    options: &mut NativeOptions,
    backends: wgpu::Backends,
    create: &mut Option<impl FnOnce(&CreationContext<'_>, &RenderState) -> Result<A, Refusal>>,
) -> Result<Result<(), WindowError>, BackendFailure> {
    // A clone lacks the hook that builds the event loop, which only the first attempt needs.
    let mut options = std::mem::replace(options, options.clone());
    if let WgpuSetup::CreateNew(setup) = &mut options.wgpu_options.wgpu_setup {
        setup.instance_descriptor.backends = backends;
    }
    let name = options.viewport.title.clone().unwrap_or_default();
    let shape = FirstShape::of(&options.viewport);
    let mut ctx = None;
    let creator: eframe::AppCreator<'_> = Box::new(|context| {
        let state = context.wgpu_render_state.as_ref().ok_or(NO_DRIVER)?;
        let create = create.take().ok_or("the program has had its window already")?;
        watch_device(ctx.insert(context.egui_ctx.clone()), state);
        context.egui_ctx.add_plugin(shape);
        Ok(Box::new(create(context, state)?))
    });
    // egui's own painter panics if the device fails in the middle of its work.
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| eframe::run_native(&name, options, creator)));
    if let Some(cause) = ctx.as_ref().and_then(device_failure) {
        return Ok(Err(WindowError::DeviceFailed(cause)));
    }
    let has_started = ctx.is_some();
    match outcome {
        Err(payload) if has_started => panic::resume_unwind(payload),
        Err(payload) => Err(BackendFailure::Panic(panic_message(&*payload).to_owned())),
        Ok(Ok(())) if has_started => Ok(Ok(())),
        Ok(Ok(())) => Err(BackendFailure::NoWindow),
        Ok(Err(eframe::Error::Wgpu(cause))) if !has_started => Err(BackendFailure::Error(cause)),
        Ok(Err(eframe::Error::AppCreation(cause))) => Ok(Err(WindowError::Refused(cause))),
        Ok(Err(other)) => Ok(Err(WindowError::CannotOpen(other))),
    }
}
