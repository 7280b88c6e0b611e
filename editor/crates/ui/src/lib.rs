//! The editor's window.
//!
//! It has three layers. The `workbench` is what every feature shares: the session, the camera, the dialogs and the
//! means to ask for things. Each folder of `features` owns its state, panels and actions, and registers them. The `shell`
//! puts them in a window, and runs one frame after another.
//!
//! Whatever draws can only read the document. It emits requests, which are carried out at one point in the frame.

mod background;
mod camera;
mod copy_glyph;
mod dock;
mod features;
mod file_chooser;
mod formula;
mod launch;
mod mac;
mod overlay_painter;
mod portraits;
mod progress;
mod scrolling;
mod shell;
mod theme;
mod thumbnails;
mod tiles;
mod type_picker;
mod value_field;
mod widgets;
mod workbench;

pub use dock::Tab;
pub use features::all_actions;
pub use launch::Launch;
pub use shell::{Editor, Rescued, run};
pub use workbench::{Action, shortcut_text};
