//! The container: a file's JSON and its buffers.

use std::borrow::Cow;
use std::cell::Cell;

use gltf::json::root::Get;
use gltf::json::{self, Index, Root};

use super::error::GltfError;
use super::uri::Uri;
use crate::formats::format::ReadSibling;
use crate::limits::MAX_MODEL_BYTES;

/// A parsed file, with all its buffers loaded.
pub struct Document<'a> {
    pub root: Root,
    buffers: Vec<Cow<'a, [u8]>>,
    /// Accessors can overlap or have no data at all, so what they unpack to is counted against the limit.
    unpacked_bytes: Cell<u64>,
}

impl<'a> Document<'a> {
    /// Parses a glTF or GLB file, and loads its buffers.
    pub fn open(bytes: &'a [u8], read_sibling: ReadSibling<'_>) -> Result<Self, GltfError> {
        let (text, mut binary_chunk) = match bytes {
            // A length of less than the header's own would make the `gltf` crate overflow.
            [b'g', b'l', b'T', b'F', _, _, _, _, 0..12, 0, 0, 0, ..] => return Err(GltfError::GlbLength),
            [b'g', b'l', b'T', b'F', ..] => {
                let glb = gltf::Glb::from_slice(bytes).map_err(GltfError::Glb)?;
                (glb.json, glb.bin)
            }
            _ => (Cow::Borrowed(bytes), None),
        };
        let root = parse(without_padding(&text))?;
        let mut buffers = Vec::new();
        let mut total_bytes = 0;
        for (index, buffer) in root.buffers.iter().enumerate() {
            let data = match &buffer.uri {
                Some(uri) => read_buffer(uri, read_sibling).map(Cow::Owned),
                None => binary_chunk.take().ok_or(GltfError::NoData),
            };
            let data = data.map_err(|error| error.within("buffer", index))?;
            total_bytes += data.len() as u64;
            if total_bytes > MAX_MODEL_BYTES {
                return Err(GltfError::BuffersTooLarge);
            }
            buffers.push(data);
        }
        Ok(Self { root, buffers, unpacked_bytes: Cell::new(0) })
    }

    /// An entry of one of the file's lists. `kind` is what an error calls it.
    pub fn get<T>(&self, index: Index<T>, kind: &'static str) -> Result<&T, GltfError>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or(GltfError::NoSuchEntry { kind, index: index.value() })
    }

    /// A view's bytes, and the stride that it gives.
    pub fn view(&self, index: Index<json::buffer::View>) -> Result<(&[u8], Option<usize>), GltfError> {
        let view = self.get(index, "buffer view")?;
        let bytes = self.bytes_of(view).ok_or(GltfError::ViewPastBuffer { view: index.value() })?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|stride| *stride > 0)))
    }

    fn bytes_of(&self, view: &json::buffer::View) -> Option<&[u8]> {
        let buffer = self.buffers.get(view.buffer.value())?;
        let start = usize::try_from(view.byte_offset.map_or(0, |offset| offset.0)).ok()?;
        let length = usize::try_from(view.byte_length.0).ok()?;
        buffer.get(start..)?.get(..length)
    }

    /// Counts bytes that are about to be allocated against the limit.
    pub fn reserve(&self, bytes: u64) -> Result<(), GltfError> {
        self.unpacked_bytes.set(self.unpacked_bytes.get().saturating_add(bytes));
        // Twice the limit, since 16-bit values are widened.
        if self.unpacked_bytes.get() > 2 * MAX_MODEL_BYTES {
            return Err(GltfError::UnpacksTooLarge);
        }
        Ok(())
    }
}

/// JSON without the zeros that some exporters pad it with, where the specification asks for spaces.
pub fn without_padding(mut text: &[u8]) -> &[u8] {
    while let [rest @ .., 0] = text {
        text = rest;
    }
    text
}

fn read_buffer(uri: &str, read_sibling: ReadSibling<'_>) -> Result<Vec<u8>, GltfError> {
    match Uri::parse(uri)? {
        Uri::Data(data) => Ok(data),
        Uri::File(spellings) => read_sibling(&spellings).map_err(GltfError::BufferFile),
    }
}

/// Just enough of a file to name what it needs, even if the rest makes no sense without that.
#[derive(serde::Deserialize)]
struct Requirements {
    #[serde(default, rename = "extensionsRequired")]
    extensions: Vec<String>,
    asset: Option<json::Value>,
}

fn parse(text: &[u8]) -> Result<Root, GltfError> {
    let required: Requirements = json::deserialize::from_slice(text).map_err(GltfError::Json)?;
    if let Some(extension) = required.extensions.into_iter().find(|extension| !is_supported(extension)) {
        return Err(GltfError::UnsupportedExtension(extension));
    }
    if let Some(asset) = &required.asset
        && asset["version"].as_str().is_some_and(|version| version.starts_with('1'))
    {
        return Err(GltfError::Version1);
    }
    Root::from_slice(text).or_else(|error| with_optional_parts_filled(text).ok_or(GltfError::Json(error)))
}

/// Whether a file that requires an extension can be drawn. Those that only refine lighting are safe to ignore.
fn is_supported(extension: &str) -> bool {
    extension.starts_with("KHR_materials_")
        || ["KHR_texture_transform", "KHR_mesh_quantization", "KHR_lights_punctual"].contains(&extension)
}

/// Parses a file that the `gltf` crate refused for lacking a scene's nodes or a channel's node, which the
/// specification does not demand.
fn with_optional_parts_filled(text: &[u8]) -> Option<Root> {
    fn each<'a>(parent: &'a mut json::Value, list: &str) -> impl Iterator<Item = &'a mut json::Value> + use<'a> {
        parent.get_mut(list).and_then(json::Value::as_array_mut).into_iter().flatten()
    }
    let mut root: json::Value = json::deserialize::from_slice(text).ok()?;
    for scene in each(&mut root, "scenes") {
        scene.as_object_mut()?.entry("nodes").or_insert(json::Value::Array(Vec::new()));
    }
    for animation in each(&mut root, "animations") {
        animation.get_mut("channels")?.as_array_mut()?.retain(|channel| !channel["target"]["node"].is_null());
    }
    json::deserialize::from_value(root).ok()
}
