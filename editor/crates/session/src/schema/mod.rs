//! JSON Schemas, made from the code that reads what they describe.
//!
//! That of `project.toml` is here, and comes from the map crate's lists of keys. That of a script's line is made by
//! [`crate::script::schema()`] out of the same parts. Both are of draft 7, which editors know best, and neither
//! has references, so that a part can be used on its own.

pub(crate) mod objects;
mod project;
pub(crate) mod shape_options;
pub(crate) mod values;

pub(crate) use project::changes_to;
pub use project::project;
