//! Noticing that a window's graphics device has failed, after which nothing more can be drawn in that window.

use std::sync::{Arc, OnceLock};

use eframe::egui_wgpu::RenderState;
use eframe::{egui, wgpu};

/// How a device has failed.
#[derive(Clone, Debug, thiserror::Error)]
pub enum DeviceFailure {
    #[error("the graphics device was lost")]
    Lost,
    /// The text is the driver's own.
    #[error("the graphics device was lost ({0})")]
    LostWithMessage(String),
    #[error("the graphics card ran out of memory")]
    OutOfMemory,
}

/// The first failure of a window's device. It is kept among the context's data.
#[derive(Clone, Default)]
struct FirstFailure(Arc<OnceLock<DeviceFailure>>);

fn first_failure(ctx: &egui::Context) -> FirstFailure {
    ctx.data_mut(|data| data.get_temp_mut_or_default::<FirstFailure>(egui::Id::unique("device failure")).clone())
}

/// Has [`device_failure`] report a lost device, and memory running out where nothing can recover from that.
pub fn watch_device(ctx: &egui::Context, state: &RenderState) {
    let ctx = ctx.clone();
    let first = first_failure(&ctx);
    let report = {
        let first = first.clone();
        move |failure: DeviceFailure| {
            first.0.get_or_init(|| failure);
            ctx.request_repaint();
        }
    };
    let report_loss = report.clone();
    state.device.set_device_lost_callback(move |_, message| {
        report_loss(match message.trim() {
            "" => DeviceFailure::Lost,
            message => DeviceFailure::LostWithMessage(message.to_owned()),
        });
    });
    state.device.on_uncaptured_error(Arc::new(move |error| match error {
        wgpu::Error::OutOfMemory { .. } => report(DeviceFailure::OutOfMemory),
        // Whatever could not be made is invalid, so each later use of it is an error too.
        _ if first.0.get().is_some() => log::debug!("{error}"),
        // Anything else is a mistake in the program, which wgpu also treats in this way.
        _ => panic!("wgpu error: {error}"),
    }));
}

/// Why the window can no longer draw, as part of a sentence.
pub fn device_failure(ctx: &egui::Context) -> Option<String> {
    first_failure(ctx).0.get().map(ToString::to_string)
}

/// Drops the frame's shapes if the device has failed, since egui would panic on uploading them. Call it at the end of a
/// frame.
pub fn drop_shapes_if_device_failed(ctx: &egui::Context) {
    if device_failure(ctx).is_some() {
        ctx.graphics_mut(|layers| *layers = Default::default());
    }
}
