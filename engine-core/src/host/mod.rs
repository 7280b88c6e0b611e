//! Playing in a window: the [`Game`] trait, and the loop, input and menus that run one.
//!
//! ```no_run
//! use engine_core::host::{self, Game, Launch, egui};
//! use engine_core::runtime::Play;
//!
//! struct MyGame;
//!
//! impl Game for MyGame {
//!     fn hud(&mut self, ui: &mut egui::Ui, play: &Play) {
//!         ui.label(format!("{} coins", play.world().count("coin")));
//!     }
//! }
//!
//! host::run(MyGame, Launch::from_arguments(std::env::args_os().skip(1))?)?;
//! # Ok::<(), host::HostError>(())
//! ```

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

#[doc(hidden)]
pub use canvas::{Canvas, gpu_of};
#[doc(hidden)]
pub use device::{device_failure, drop_shapes_if_device_failed, watch_device};
pub use eframe::{egui, wgpu};
#[doc(hidden)]
pub use game::PlayTest;
pub use game::{Frame, Game};
#[doc(hidden)]
pub use game_window::GameWindow;
pub use game_window::run;
#[doc(hidden)]
pub use keys::HeldKeys;
pub use launch::Launch;
#[doc(hidden)]
pub use play_view::PlayView;
pub use session::{Session, Settings};
#[doc(hidden)]
pub use window::run_window;

/// Why a game could not be run: its arguments are wrong, its map cannot be played, no window opens, or the graphics
/// device fails.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct HostError(String);
