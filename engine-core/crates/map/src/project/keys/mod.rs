//! Every key of `project.toml`, with what it takes and what it means.
//!
//! The reader knows a key only if it is listed here, and the editor's JSON Schema is made from the same lists. A kind is
//! the usual way to write a value. The reader also takes a number in quotes, and a word in any letter case.

mod ground;
mod key;
mod settings;
mod types;

pub use ground::{of_ground_cover, of_ground_rule, of_ground_texture};
pub use key::{Key, KeyKind, Presence};
pub use settings::{of_layer, of_play, of_project, of_style};
pub use types::{of_light, of_property, of_type};
