//! The map format and `project.toml`. It knows nothing of assets or history.
//!
//! [`syntax`] scans and splices text. [`project`] reads the types that a project lists. [`Map`] holds zones and objects
//! over the text that they were read from, and changes through a [`Draft`].

mod map;
pub mod project;
pub mod syntax;

// Hidden, or rustdoc would list these traits on the types that `engine-core` shows.
#[doc(hidden)]
pub mod prelude;

pub use map::*;
