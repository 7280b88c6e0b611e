//! Noticing that a window's graphics device has failed, after which nothing more can be drawn in that window.

use std::sync::{Arc, OnceLock};

use eframe::egui_wgpu::RenderState;
use eframe::{egui, wgpu};

/// What went wrong first. It is kept among the context's data.
#[derive(Clone, Default)]
struct Failure(Arc<OnceLock<String>>);

fn failure_of(ctx: &egui::Context) -> Failure {
    ctx.data_mut(|data| data.get_temp_mut_or_default::<Failure>(egui::Id::unique("device failure")).clone())
}

/// Has [`device_failure`] report a lost device, and memory running out where nothing can recover from that.
pub fn watch_device(ctx: &egui::Context, state: &RenderState) {
    let (failure, ctx) = (failure_of(ctx), ctx.clone());
    let has_failed = failure.clone();
    let report = move |cause: String| {
        failure.0.get_or_init(|| cause);
        ctx.request_repaint();
    };
    let report_loss = report.clone();
    state.device.set_device_lost_callback(move |_, message| {
        report_loss(match message.trim() {
            "" => "the graphics device was lost".to_owned(),
            message => format!("the graphics device was lost ({message})"),
        });
    });
    state.device.on_uncaptured_error(Arc::new(move |error| match error {
        wgpu::Error::OutOfMemory { .. } => report("the graphics card ran out of memory".to_owned()),
        // Whatever could not be made is invalid, so each later use of it is an error too.
        _ if has_failed.0.get().is_some() => log::debug!("{error}"),
        // Anything else is a mistake in the program, which wgpu also treats in this way.
        _ => panic!("wgpu error: {error}"),
    }));
}

/// Why the window can no longer draw, as part of a sentence.
pub fn device_failure(ctx: &egui::Context) -> Option<String> {
    failure_of(ctx).0.get().cloned()
}

/// Call this at the end of a frame. If the device has failed meanwhile, egui would panic on uploading the shapes.
pub fn drop_shapes_if_device_failed(ctx: &egui::Context) {
    if device_failure(ctx).is_some() {
        ctx.graphics_mut(|layers| *layers = Default::default());
    }
}
