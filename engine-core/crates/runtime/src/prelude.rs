//! The methods that the engine and the editor have on documented types, and that games do not.
//!
//! `engine-core` cannot hide a method of a type that it re-exports, so these are extension traits, which it leaves out.

pub use engine_level::prelude::*;

pub use crate::play::{PlayExt as _, PlayGuestExt as _, PlayHostExt as _};
pub use crate::player::input::InputExt as _;
pub use crate::world::WorldExt as _;
