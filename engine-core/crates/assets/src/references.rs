//! The files that a model names, including those that nothing here draws, such as normal maps.

use std::path::PathBuf;

use super::{gltf, x};

/// A file that a model names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// What the name may stand for, in the order in which they are tried. There is at least one.
    pub spellings: Vec<String>,
    /// The path by which it was found, with its links and `..` not yet resolved.
    pub found: Option<PathBuf>,
}

/// The spellings of each name in a model's file. A damaged file gives those that can be read.
pub(super) fn names_in(bytes: &[u8]) -> Vec<Vec<String>> {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start();
    if bytes.starts_with(b"xof") { x::references::names_in(bytes) } else { gltf::references::names_in(bytes) }
}
