//! Playing in a window or a widget: the [`Game`] trait, and the loop, input and menus that run one.
//!
//! A [`PlayView`] is the widget: it reads the controls, steps the game and draws it into a [`Canvas`]. A [`GameWindow`]
//! puts menus around one, which ask for changes through a [`Session`]. The editor shares the widget, the canvas and the
//! watch for a failed graphics device.
//!
//! A view that has a party is one end of a shared game. It then goes by the wall clock, also while it is out of sight,
//! and `together` adds the names, the chat, the pointers and the notes to its picture.

mod aids;
mod canvas;
mod caption;
mod device;
mod dialogs;
mod error;
mod first_shape;
mod game;
mod game_window;
mod hud;
mod keys;
mod launch;
mod map_chooser;
mod menus;
mod play_view;
mod program;
mod session;
mod starting;
mod together;
mod widgets;
mod window;
mod wire_flashes;
mod world_painter;
#[cfg(target_os = "linux")]
mod xwayland;

pub use canvas::{Canvas, gpu_of};
pub use device::{device_failure, drop_shapes_if_device_failed, watch_device};
pub use dialogs::AddressChoice;
pub use eframe::{egui, wgpu};
pub use engine_net::{USUAL_PORT, shareable_addresses, who_can_reach};
pub use error::HostError;
pub use game::{Frame, Game, PlayTest};
pub use game_window::{GameWindow, run};
pub use hud::named_counts;
pub use keys::HeldKeys;
pub use launch::{InvalidPoint, Launch, parse_point};
pub use play_view::PlayView;
pub use program::run_main;
pub use session::{Session, Settings};
pub use together::{MemberAction, Roster, lay_out_chat, player_colour};
pub use window::run_window;
