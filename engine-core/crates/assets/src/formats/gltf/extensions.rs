//! Which extensions are read, which can be done without, and how to get at one that the `gltf` crate does not know.

use gltf::json::{self, Root, Value};
use serde::de::DeserializeOwned;

use super::error::GltfError;

pub const DRACO: &str = "KHR_draco_mesh_compression";
pub const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub const VISIBILITY: &str = "KHR_node_visibility";
pub const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
pub const SPECULAR: &str = "KHR_materials_specular";
pub const LIGHTS: &str = "KHR_lights_punctual";
/// Each of these gives a texture an image in another format.
pub const IMAGE_SOURCES: [&str; 3] = ["EXT_texture_webp", "KHR_texture_basisu", "MSFT_texture_dds"];
/// The rest of those that are read.
const OTHERS: [&str; 4] = [
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
];

/// An extension that has one of these in its name changes how a model looks or behaves, and not what its numbers mean.
const HARMLESS_SUBJECTS: [&str; 16] = [
    "animation",
    "audio",
    "camera",
    "collision",
    "hoverability",
    "image",
    "interactivity",
    "light",
    "lod",
    "material",
    "physics",
    "selectability",
    "shapes",
    "technique",
    "texture",
    "xmp",
];

/// The extensions of one object that the `gltf` crate has no field for.
pub type Others = serde_json::Map<String, Value>;

fn is_read(name: &str) -> bool {
    let lists: [&[&str]; 4] =
        [&[DRACO, INSTANCING, VISIBILITY, TEXTURE_TRANSFORM, SPECULAR, LIGHTS], &MESHOPT, &IMAGE_SOURCES, &OTHERS];
    lists.iter().any(|list| list.contains(&name))
}

/// Whether a file that requires an extension can be drawn.
pub fn can_be_drawn_with(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    is_read(name) || HARMLESS_SUBJECTS.iter().any(|subject| lower.contains(subject))
}

/// The extensions that a file uses, and that are ignored.
pub fn unread(root: &Root) -> impl Iterator<Item = &String> {
    root.extensions_used.iter().filter(|name| !is_read(name))
}

/// An object's extension, if it has it.
pub fn get<T: DeserializeOwned>(others: Option<&Others>, name: &'static str) -> Result<Option<T>, GltfError> {
    let Some(value) = others.and_then(|others| others.get(name)) else { return Ok(None) };
    json::deserialize::from_value(value.clone()).map(Some).map_err(|cause| GltfError::Extension { name, cause })
}
