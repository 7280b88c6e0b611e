//! The container, buffers and accessors.

use std::borrow::Cow;
use std::cell::Cell;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::accessor::ComponentType;
use gltf::json::root::Get;
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Accessor, Index, Root};

use crate::MAX_MODEL_BYTES;

/// Gives the bytes of a file that the model names, from the spellings that the name may stand for.
pub type ReadSibling<'a> = &'a dyn Fn(&[String]) -> Result<Vec<u8>, String>;

pub struct Document<'a> {
    pub root: Root,
    buffers: Vec<Cow<'a, [u8]>>,
    /// Accessors can overlap or have no data at all, so what they unpack to is counted against the limit.
    unpacked_bytes: Cell<u64>,
}

/// What a URI holds or names.
pub enum Uri {
    Data(Vec<u8>),
    /// As written, then percent-decoded if that differs.
    File(Vec<String>),
}

impl Uri {
    pub fn parse(uri: &str) -> Result<Self, String> {
        if let Some(data) = uri.strip_prefix("data:") {
            let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
            let (_, encoded) = data.split_once(";base64,").ok_or("a data URI is not in base64")?;
            let decoded = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(encoded);
            return decoded.map(Self::Data).map_err(|error| format!("a data URI is damaged: {error}"));
        }
        let mut spellings = vec![uri.to_owned(), percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into()];
        spellings.dedup();
        Ok(Self::File(spellings))
    }
}

/// Those that only refine lighting are safe to ignore.
fn is_supported(extension: &str) -> bool {
    extension.starts_with("KHR_materials_")
        || ["KHR_texture_transform", "KHR_mesh_quantization", "KHR_lights_punctual"].contains(&extension)
}

/// Just enough of a file to name what it needs, even if the rest makes no sense without that.
#[derive(serde::Deserialize)]
struct Requirements {
    #[serde(default, rename = "extensionsRequired")]
    extensions: Vec<String>,
    asset: Option<json::Value>,
}

impl<'a> Document<'a> {
    pub fn open(bytes: &'a [u8], read_sibling: ReadSibling<'_>) -> Result<Self, String> {
        let (text, mut binary) = match bytes {
            [b'g', b'l', b'T', b'F', _, _, _, _, 0..12, 0, 0, 0, ..] => {
                return Err("byte 8: the GLB's length is wrong".into());
            }
            [b'g', b'l', b'T', b'F', ..] => {
                let glb =
                    gltf::Glb::from_slice(bytes).map_err(|error| format!("the GLB container is damaged: {error}"))?;
                (glb.json, glb.bin)
            }
            _ => (Cow::Borrowed(bytes), None),
        };
        let text = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        let bad_json = |error| format!("its JSON is not glTF 2.0: {error}");
        let required: Requirements = json::deserialize::from_slice(text).map_err(bad_json)?;
        if let Some(extension) = required.extensions.iter().find(|extension| !is_supported(extension)) {
            return Err(format!("it needs the extension {extension}, which is not supported: export it without"));
        }
        if required.asset.as_ref().and_then(|asset| asset["version"].as_str()).is_some_and(|it| it.starts_with('1')) {
            return Err("it is glTF 1, which is not supported: export it as glTF 2.0".to_owned());
        }
        let root =
            Root::from_slice(text).or_else(|error| with_optional_parts_filled(text).ok_or(error)).map_err(bad_json)?;
        let (mut buffers, mut total) = (Vec::new(), 0);
        for (index, buffer) in root.buffers.iter().enumerate() {
            let data = match buffer.uri.as_deref().map(Uri::parse).transpose() {
                Ok(Some(Uri::Data(data))) => Ok(Cow::Owned(data)),
                Ok(Some(Uri::File(spellings))) => read_sibling(&spellings).map(Cow::Owned),
                Ok(None) => binary.take().ok_or_else(|| "it has no data".to_owned()),
                Err(cause) => Err(cause),
            };
            let data = data.map_err(|cause| format!("buffer {index}: {cause}"))?;
            total += data.len() as u64;
            if total > MAX_MODEL_BYTES {
                return Err("its buffers are larger than the limit of 256 MiB for a model".to_owned());
            }
            buffers.push(data);
        }
        Ok(Self { root, buffers, unpacked_bytes: Cell::new(0) })
    }

    pub fn get<T>(&self, index: Index<T>, what: &str) -> Result<&T, String>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| format!("{what} {index} does not exist"))
    }

    /// A view's bytes, and the stride that it gives.
    pub fn view(&self, index: Index<json::buffer::View>) -> Result<(&[u8], Option<usize>), String> {
        let view = self.get(index, "buffer view")?;
        let bytes = (self.buffers.get(view.buffer.value()))
            .and_then(|buffer| buffer.get(usize::try_from(view.byte_offset.map_or(0, |offset| offset.0)).ok()?..))
            .and_then(|bytes| bytes.get(..usize::try_from(view.byte_length.0).ok()?))
            .ok_or_else(|| format!("buffer view {index} reaches past the end of its buffer"))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|stride| *stride > 0)))
    }

    /// Counts bytes that are about to be taken against the limit.
    pub fn charge(&self, bytes: u64) -> Result<(), String> {
        self.unpacked_bytes.set(self.unpacked_bytes.get().saturating_add(bytes));
        // Twice the limit, since 16-bit values are widened.
        match self.unpacked_bytes.get() <= 2 * MAX_MODEL_BYTES {
            true => Ok(()),
            false => Err("it unpacks to more than the limit of 256 MiB for a model".to_owned()),
        }
    }

    /// The elements as floats. Components that the accessor lacks are 1, as the alpha of a colour is.
    pub fn floats<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>, String> {
        self.elements(index, 1.0, |number| Some(number as f32).filter(|float| float.is_finite()).unwrap_or(0.0))
    }

    pub fn integers<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[u32; N]>, String> {
        self.elements(index, 0, |number| number as u32)
    }

    fn elements<T: Copy, const N: usize>(
        &self,
        index: Index<Accessor>,
        missing: T,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>, String> {
        let accessor = self.get(index, "accessor")?;
        let read = || {
            let (Valid(component), Valid(shape)) = (accessor.component_type, accessor.type_) else {
                return Err("its type is unknown".to_owned());
            };
            let (component, width) = (component.0, shape.multiplicity());
            let element = |bytes: &[u8]| -> [T; N] {
                let mut components = bytes.chunks_exact(component.size());
                std::array::from_fn(|_| {
                    components.next().map_or(missing, |it| convert(number(it, component, accessor.normalized)))
                })
            };
            let (count, size) = (accessor.count.0, component.size() * width);
            self.charge(count.saturating_mul(size_of::<[T; N]>() as u64))?;
            let mut elements: Vec<_> = match accessor.buffer_view {
                Some(view) => {
                    self.rows(view, accessor.byte_offset.map_or(0, |it| it.0), count, size)?.map(element).collect()
                }
                None => vec![element(&vec![0; size]); count as usize],
            };
            if let Some(sparse) = &accessor.sparse {
                let (places, values, count) = (&sparse.indices, &sparse.values, sparse.count.0);
                let Valid(place_type) = places.component_type else {
                    return Err("its sparse indices' type is unknown".into());
                };
                self.charge(count)?;
                let places = self.rows(places.buffer_view, places.byte_offset.0, count, place_type.0.size())?;
                for (place, value) in places.zip(self.rows(values.buffer_view, values.byte_offset.0, count, size)?) {
                    let slot = elements.get_mut(number(place, place_type.0, false) as usize);
                    *slot.ok_or("a sparse index is past its end")? = element(value);
                }
            }
            Ok(elements)
        };
        read().map_err(|cause| format!("accessor {index}: {cause}"))
    }

    fn rows(
        &self,
        view: Index<json::buffer::View>,
        offset: u64,
        count: u64,
        size: usize,
    ) -> Result<impl Iterator<Item = &[u8]>, String> {
        let (bytes, stride) = self.view(view)?;
        let stride = stride.unwrap_or(size);
        let end = u128::from(offset) + u128::from(count.saturating_sub(1)) * stride as u128 + size as u128;
        if count > 0 && end > bytes.len() as u128 {
            return Err(format!("its {count} elements reach past the end of buffer view {view}"));
        }
        Ok((0..count as usize).map(move |row| &bytes[offset as usize + row * stride..][..size]))
    }
}

/// The `gltf` crate demands a scene's nodes and a channel's node, which the specification does not.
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

fn number(bytes: &[u8], component: ComponentType, normalized: bool) -> f64 {
    let (value, full_scale) = match (component, bytes) {
        (ComponentType::I8, &[a]) => (f64::from(a.cast_signed()), 127.0),
        (ComponentType::U8, &[a]) => (f64::from(a), 255.0),
        (ComponentType::I16, &[a, b]) => (f64::from(i16::from_le_bytes([a, b])), 32767.0),
        (ComponentType::U16, &[a, b]) => (f64::from(u16::from_le_bytes([a, b])), 65535.0),
        (ComponentType::U32, &[a, b, c, d]) => return f64::from(u32::from_le_bytes([a, b, c, d])),
        _ => return bytes.first_chunk().map_or(0.0, |bytes| f64::from(f32::from_le_bytes(*bytes))),
    };
    if normalized { (value / full_scale).max(-1.0) } else { value }
}
