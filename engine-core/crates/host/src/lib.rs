//! Playing in a window or a widget: the [`Game`] trait, and the loop, input and menus that run one.

mod canvas;
mod device;
mod game;
mod game_window;
mod keys;
mod launch;
mod menus;
mod overlay;
mod play_view;
mod session;
mod window;

pub use canvas::{Canvas, gpu_of};
pub use device::{device_failure, drop_shapes_if_device_failed, watch_device};
pub use eframe::{egui, wgpu};
pub use game::PlayTest;
pub use game::{Frame, Game};
pub use game_window::GameWindow;
pub use game_window::run;
pub use keys::HeldKeys;
pub use launch::{Launch, parse_point};
pub use play_view::PlayView;
pub use session::{Session, Settings};
pub use window::run_window;

/// Why a game could not be run: its arguments are wrong, its map cannot be played, no window opens, or the graphics
/// device fails.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct HostError(String);
