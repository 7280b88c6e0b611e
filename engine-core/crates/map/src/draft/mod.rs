//! Edits to a map, collected on a private copy and turned into one [`Patch`](crate::Patch).
//!
//! Every edit is made of splices to the text. `rewrite` applies them, reads the touched pages again, and refuses the
//! edit if any object that it was not meant to touch now reads differently. So a [`Draft`] always holds a map whose
//! values are those of its text.
//!
//! The format has no mark for where a location starts: that follows from which zones declare which models. A draft
//! therefore remembers where boundaries are meant to be. When it is finished, `uniqueness` declares each type once in
//! each location, before its first use, and repairs any boundary that has moved as a side effect.

mod access;
pub(crate) mod change;
pub(crate) mod copy;
pub(crate) mod declarations;
pub(crate) mod error;
pub(crate) mod finish;
mod former_names;
pub(crate) mod insert;
pub(crate) mod locations;
mod objects;
mod rewrite;
pub(crate) mod state;
pub(crate) mod text;
mod uniqueness;
mod warning;
mod writable;
mod zone_text;
pub(crate) mod zones;

pub use change::Change;
pub use error::EditError;
pub use insert::Insertion;
pub use state::Draft;
pub use warning::DraftWarning;
