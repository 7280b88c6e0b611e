//! Choosing between Wayland and Xwayland, on a desktop that has both.
//!
//! Files can only be dropped on a window of Xwayland's, since winit 0.30 does not listen for drops on Wayland. Listening
//! beside it is no way out: KWin tells only a program's first data device of a drag, and that is the clipboard's. So the
//! window goes through Xwayland wherever it looks the same there. Where the desktop would blur it or size it wrongly, it
//! is a Wayland window. All of this can go once eframe has winit 0.31.

mod outputs;
mod server;

use std::cmp::Ordering;
use std::env;

use eframe::NativeOptions;
use winit::platform::x11::EventLoopBuilderExtX11;

use outputs::OutputError;
use server::{Server, ServerError};

/// Why the window does not go through Xwayland.
#[derive(Debug, thiserror::Error)]
enum Unfit {
    #[error(transparent)]
    Server(#[from] ServerError),
    #[error("the desktop does not list its screens: {0}")]
    Outputs(#[from] OutputError),
    #[error("the X server is not Xwayland")]
    OtherServer,
    #[error("libxkbcommon-x11 is not installed")]
    NoKeyboardLibrary,
    #[error("the desktop stretches the windows of Xwayland")]
    Stretched,
    #[error("the screens have different scales, and Xwayland has only one")]
    MixedScales,
    #[error("the desktop does not tell Xwayland its scale")]
    UnknownScale,
}

/// On a Wayland desktop, has the window open through Xwayland if that costs nothing.
pub fn suit_wayland_desktop(options: &mut NativeOptions) {
    if env::var_os("WAYLAND_DISPLAY").is_none_or(|name| name.is_empty()) {
        return;
    }
    match check_xwayland() {
        Ok(()) => {
            log::info!("the window uses Xwayland, so that files can be dropped on it");
            options.event_loop_builder = Some(Box::new(|builder| {
                builder.with_x11();
            }));
        }
        Err(cause) => {
            log::info!("the window uses Wayland, where files cannot be dropped on it, since {cause}");
            // eframe would take a scale of 125% for 200%, and shrink the window to fit. The desktop sets bounds itself.
            options.viewport.clamp_size_to_monitor_size = Some(false);
        }
    }
}

fn check_xwayland() -> Result<(), Unfit> {
    let server = Server::describe()?;
    if !server.is_xwayland {
        return Err(Unfit::OtherServer);
    }
    // winit would panic without it, and a desktop that has no X programs may lack it.
    if xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
        return Err(Unfit::NoKeyboardLibrary);
    }
    let outputs = outputs::list()?;
    let real_pixels: i64 = outputs.iter().map(|output| output.pixels).sum();
    let has_one_scale = outputs.windows(2).all(|pair| pair[0].scale == pair[1].scale);
    match server.pixels.cmp(&real_pixels) {
        Ordering::Less => Err(Unfit::Stretched),
        // With more pixels than the screens have, the desktop shrinks the window to suit each.
        Ordering::Equal if !has_one_scale => Err(Unfit::MixedScales),
        _ if server.has_dense_screen && !server.has_scale => Err(Unfit::UnknownScale),
        _ => Ok(()),
    }
}
