//! The screens as the X server presents them.

use x11rb::connection::{Connection, RequestConnection};
use x11rb::errors::{ConnectError, ReplyError};
use x11rb::protocol::randr::{ConnectionExt as _, MonitorInfo};
use x11rb::protocol::xproto::ConnectionExt as _;
use x11rb::resource_manager;

/// Up to this many pixels a millimetre, the scale that winit guesses from a screen's size is about 1.
const ORDINARY_DENSITY: f64 = 4.5;

pub struct Server {
    pub is_xwayland: bool,
    /// The pixels of all screens together.
    pub pixels: i64,
    /// Whether the desktop has set a scale for X programs. If not, winit guesses one.
    pub has_scale: bool,
    pub has_dense_screen: bool,
}

impl Server {
    pub fn describe() -> Result<Self, ServerError> {
        let (connection, screen) = x11rb::connect(None)?;
        Ok(Self::ask(&connection, screen)?)
    }

    fn ask(connection: &impl Connection, screen: usize) -> Result<Self, ReplyError> {
        let root = connection.setup().roots[screen].root;
        let monitors = connection.randr_get_monitors(root, true)?.reply()?.monitors;
        let mut is_xwayland = RequestConnection::extension_information(connection, "XWAYLAND")?.is_some();
        // Before it had that extension, it put its name on its screens.
        for monitor in &monitors {
            is_xwayland |= connection.get_atom_name(monitor.name)?.reply()?.name.starts_with(b"XWAYLAND");
        }
        let resources = resource_manager::new_from_resource_manager(connection)?;
        Ok(Self {
            is_xwayland,
            pixels: monitors.iter().map(|monitor| i64::from(monitor.width) * i64::from(monitor.height)).sum(),
            has_scale: resources.is_some_and(|resources| resources.get_string("Xft.dpi", "").is_some()),
            has_dense_screen: monitors.iter().any(is_dense),
        })
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ServerError {
    #[error("no X server answers: {0}")]
    NoServer(#[from] ConnectError),
    #[error("the X server does not describe its screens: {0}")]
    NoReply(#[from] ReplyError),
}

fn is_dense(monitor: &MonitorInfo) -> bool {
    let millimetres = f64::from(monitor.width_in_millimeters);
    millimetres > 0.0 && f64::from(monitor.width) / millimetres > ORDINARY_DENSITY
}
