//! glTF and GLB models. glTF is right-handed, so Z is negated on the way in.
//!
//! This reads the `gltf` crate's plain JSON types, and checks each index and size itself: the crate's
//! convenient wrappers panic on some malformed files, and refuse others that are easy to draw.

mod accessor;
mod animation;
mod document;
mod error;
mod handedness;
mod material;
mod mesh;
mod references;
mod scene;
mod uri;

use super::format::ModelFormat;

pub const FORMAT: ModelFormat = ModelFormat {
    names: &["glTF", "GLB"],
    extensions: &["gltf", "glb"],
    recognises: |bytes| bytes.starts_with(b"glTF") || bytes.starts_with(b"{"),
    read: |bytes, read_sibling| Ok(scene::read(bytes, read_sibling)?),
    references: references::names_in,
    takes_namesake_texture: false,
};
