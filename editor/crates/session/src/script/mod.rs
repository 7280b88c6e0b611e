//! Edit scripts: one JSON object a line, turned into the commands that the editor's own tools issue.
//!
//! Each line names an op. An op is one file under `ops`, which reads the line's keys and says what should happen. The
//! runner carries that out on a copy of the level, so that a script applies whole or not at all. Keys are read into
//! structs, from which [`schema()`] is derived too.
//!
//! Two shortcuts keep long scripts fast without changing what they build: `queue` adds a run of new objects as one edit,
//! and `unwritten_types` writes `project.toml` only once, at the end.

mod error;
mod field_names;
mod line;
mod lookup;
mod op;
mod ops;
mod parse;
mod queue;
mod runner;
mod schema;
mod steps;
mod stroke;
mod targets;
mod unwritten_types;
mod values;
mod warning;

pub use error::{OpError, ScriptError};
pub use op::Files;
pub use ops::names as op_names;
pub use runner::{Report, run, run_with};
pub use schema::schema;
pub use warning::{ScriptWarning, Warning};
