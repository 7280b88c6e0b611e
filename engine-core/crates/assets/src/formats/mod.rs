//! The registry of model formats.
//!
//! Each format is a module with one `ModelFormat`, which says how its files are recognised, how they are read and
//! which other files they refer to. To add a format, write that module and list it in `FORMATS`. Its reader hands
//! meshes to a `ModelBuilder`, which places them, works out missing normals and enforces the limits.
//!
//! A file is recognised by its content, since old assets are often misnamed. Extensions are for listing files.

mod fbx;
mod format;
mod gltf;
mod handedness;
mod obj;
mod spellings;
mod ufbx_scene;
mod x;

use std::path::Path;

use format::ModelFormat;
pub(crate) use format::{BoxedError, Surroundings, without_preamble};

/// Every format, in the order in which they are tried and listed. Where a kit has a model in several, the first wins.
const FORMATS: &[ModelFormat] = &[gltf::FORMAT, fbx::FORMAT, x::FORMAT, obj::FORMAT];

/// The extensions of all model files, in lower case and without the dot.
pub fn extensions() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().flat_map(|format| format.extensions).copied()
}

/// The format that recognises a file's content.
pub(crate) fn by_content(content: &[u8]) -> Option<&'static ModelFormat> {
    FORMATS.iter().find(|format| (format.recognises)(content))
}

/// The format that a file's extension stands for, in any letter case.
pub fn by_extension(path: &Path) -> Option<&'static ModelFormat> {
    let extension = path.extension()?;
    FORMATS.iter().find(|format| format.extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// The names of all formats for a message, such as "glTF, GLB or FBX".
pub fn listed_names() -> String {
    let mut names: Vec<&str> = FORMATS.iter().flat_map(|format| format.names).copied().collect();
    let last = names.pop().unwrap_or_default();
    format!("{} or {last}", names.join(", "))
}
