//! Reads `project.toml` key by key, so that a mistake costs only its own.
//!
//! Serde would stop at the first error, and a designer needs the rest of the types while one is being repaired. So the
//! functions here walk the parsed tables through a `TableReader`, which records each mistake with its place.

mod ground;
mod model_settings;
mod properties;
mod settings;
mod table;
mod type_look;
mod types;

pub(super) use settings::project;
