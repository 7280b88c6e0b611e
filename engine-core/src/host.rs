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
//!
//! Any game can be played together: see [`Session::host`] and [`Session::join`].

pub use engine_host::{
    Frame, Game, HostError, Launch, Session, Settings, USUAL_PORT, egui, player_colour, run, run_main,
    shareable_addresses, wgpu, who_can_reach,
};
