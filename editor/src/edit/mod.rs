//! The path of an edit: a [`Command`] is planned into a patch, which the [`History`] applies.

mod command;
mod history;
pub mod script;

pub use command::{Command, NewObject, Planned};
pub use history::{History, Revision};
