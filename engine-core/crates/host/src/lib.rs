//! Playing in a window or a widget: the [`Game`] trait, and the loop, input and menus that run one.
//!
//! A [`PlayView`] is the widget: it reads the controls, steps the game and draws it into a [`Canvas`]. A [`GameWindow`]
//! puts menus around one, which ask for changes through a [`Session`]. The editor shares the widget, the canvas and the
//! watch for a failed graphics device.

mod aids;
mod canvas;
mod caption;
mod device;
mod error;
mod game;
mod game_window;
mod hud;
mod keys;
mod launch;
mod map_chooser;
mod menus;
mod play_view;
mod session;
mod window;
mod wire_flashes;
mod world_painter;

pub use canvas::{Canvas, gpu_of};
pub use device::{device_failure, drop_shapes_if_device_failed, watch_device};
pub use eframe::{egui, wgpu};
pub use error::HostError;
pub use game::{Frame, Game, PlayTest};
pub use game_window::{GameWindow, run};
pub use hud::named_counts;
pub use keys::HeldKeys;
pub use launch::{InvalidPoint, Launch, parse_point};
pub use play_view::PlayView;
pub use session::{Session, Settings};
pub use window::run_window;
