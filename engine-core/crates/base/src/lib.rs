//! What every other layer stands on: space, lights, text encodings, progress, content hashes and paths.
//!
//! Nothing here knows what a map is.

pub mod console;
pub mod content_hash;
pub mod encoding;
pub mod file_name;
pub mod file_signature;
pub mod held_file;
pub mod lfs;
pub mod light;
pub mod lines;
pub mod panic;
pub mod path_spelling;
pub mod progress;
pub mod real_path;
pub mod space;
pub mod sync;

// Hidden, or rustdoc would list these traits on the types that `engine-core` shows.
#[doc(hidden)]
pub mod prelude;
