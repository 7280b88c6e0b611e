//! The container: a file's JSON and its buffers.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::HashMap;

use gltf::json::root::Get;
use gltf::json::{self, Index, Root};

use super::error::GltfError;
use super::extensions;
use super::meshopt::Compression;
use super::uri::Uri;
use crate::formats::format::ReadSibling;
use crate::limits::MAX_MODEL_BYTES;

/// A parsed file, with all its buffers loaded.
pub struct Document<'a> {
    pub root: Root,
    buffers: Vec<Cow<'a, [u8]>>,
    /// The bytes of each view that was compressed, by its index.
    unpacked_views: HashMap<usize, Vec<u8>>,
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
                _ if is_fallback(buffer) => Ok(Cow::default()),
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
        let mut document = Self { root, buffers, unpacked_views: HashMap::new(), unpacked_bytes: Cell::new(0) };
        for (index, view) in document.root.buffer_views.iter().enumerate() {
            if let Some(bytes) = document.unpack(view, index).map_err(|error| error.within("buffer view", index))? {
                document.unpacked_views.insert(index, bytes);
            }
        }
        Ok(document)
    }

    /// The bytes of a view, if it is compressed.
    fn unpack(&self, view: &json::buffer::View, index: usize) -> Result<Option<Vec<u8>>, GltfError> {
        let others = view.extensions.as_ref().map(|extensions| &extensions.others);
        for name in extensions::MESHOPT {
            let Some(compression) = extensions::get::<Compression>(others, name)? else { continue };
            self.reserve((compression.count as u64).saturating_mul(compression.byte_stride as u64))?;
            let packed = self.bytes_in(compression.buffer, compression.byte_offset, compression.byte_length);
            return compression.unpack(packed.ok_or(GltfError::ViewPastBuffer { view: index })?).map(Some);
        }
        Ok(None)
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
        let bytes = match self.unpacked_views.get(&index.value()) {
            Some(unpacked) => Some(&unpacked[..]),
            None => {
                self.bytes_in(view.buffer.value(), view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0)
            }
        };
        let bytes = bytes.ok_or(GltfError::ViewPastBuffer { view: index.value() })?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|stride| *stride > 0)))
    }

    fn bytes_in(&self, buffer: usize, offset: u64, length: u64) -> Option<&[u8]> {
        self.buffers.get(buffer)?.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?)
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

/// Whether a buffer is only for readers that cannot unpack meshopt. It need not exist.
fn is_fallback(buffer: &json::Buffer) -> bool {
    let says_so = |name| {
        buffer.extensions.as_ref().and_then(|own| own.others.get(name)).is_some_and(|own| own["fallback"] == true)
    };
    extensions::MESHOPT.into_iter().any(says_so)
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
    if let Some(extension) = required.extensions.into_iter().find(|extension| !extensions::can_be_drawn_with(extension))
    {
        return Err(GltfError::UnsupportedExtension(extension));
    }
    if let Some(asset) = &required.asset
        && asset["version"].as_str().is_some_and(|version| version.starts_with('1'))
    {
        return Err(GltfError::Version1);
    }
    Root::from_slice(text).or_else(|error| with_optional_parts_filled(text).ok_or(GltfError::Json(error)))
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
    // Parsing text, unlike converting a value, can keep `extras` as they are written.
    Root::from_slice(root.to_string().as_bytes()).ok()
}
