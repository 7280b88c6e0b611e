//! The built-in properties that say how things look: a location's environment, lamps, water and tints.
//!
//! Each kind is a plain struct with a table of [`Setting`]s. The table gives the names, limits and defaults once, for
//! the map, `project.toml`, scripts, checks and panels alike. A value that is not allowed counts as its default, so
//! whatever is read here is safe to draw.

mod environment;
mod lamp;
pub(crate) mod reading;
mod surface;

pub use environment::{Environment, PANORAMA, PRESETS, environment_holder, panoramas};
pub use lamp::LampAdjustment;
pub use surface::{TINT, Tint, Water};

pub use crate::project::setting::{Setting, Settings};
