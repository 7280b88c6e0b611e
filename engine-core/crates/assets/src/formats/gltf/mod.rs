//! glTF and GLB models. glTF is right-handed, so Z is negated on the way in.
//!
//! This reads the `gltf` crate's plain JSON types, and checks each index and size itself: the crate's
//! convenient wrappers panic on some malformed files, and refuse others that are easy to draw.

mod accessor;
mod animation;
mod document;
mod draco;
mod error;
mod extensions;
mod lights;
mod material;
mod mesh;
mod meshopt;
mod references;
mod scene;
mod uri;

use super::format::ModelFormat;

pub const FORMAT: ModelFormat = ModelFormat {
    names: &["glTF", "GLB"],
    extensions: &["gltf", "glb"],
    recognises: |bytes| bytes.starts_with(b"glTF") || bytes.starts_with(b"{"),
    read: |bytes, surroundings| Ok(scene::read(bytes, surroundings)?),
    references: |bytes, _| references::names_in(bytes),
    is_right_handed: true,
    takes_namesake_texture: false,
};
