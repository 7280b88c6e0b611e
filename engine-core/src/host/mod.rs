//! Playing in a window of its own, or inside another egui program.

mod canvas;
mod keys;
mod play_view;
mod window;

#[doc(hidden)]
pub use canvas::{Canvas, gpu_of};
pub use eframe::{egui, wgpu};
#[doc(hidden)]
pub use keys::HeldKeys;
#[doc(hidden)]
pub use play_view::PlayView;
#[doc(hidden)]
pub use window::run_window;
pub use window::{WindowError, play_in_window};
