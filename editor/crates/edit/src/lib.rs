//! Changing a level: commands and their history, the checks that find problems, the palette, prefabs,
//! and what a shape is.
//!
//! It knows nothing of gestures, panels or saving.

pub mod check;
pub mod commands;
pub mod fuzzy;
pub mod palette;
pub mod prefabs;
pub mod shape;
pub mod typed_text;
pub mod wording;
