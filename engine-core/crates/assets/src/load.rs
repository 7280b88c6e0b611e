//! Reading one file into an asset.

use std::collections::HashMap;
use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_base::{file_signature, lfs};
use glam::{Vec2, Vec3};

use crate::error::AssetError;
use crate::formats::{self, BoxedError, ReadSibling};
use crate::image_file::{self, ImageError};
use crate::limits::MAX_MODEL_BYTES;
use crate::model::{Alpha, Material, Model, TextureSlot, TextureSource};
use crate::texture::Texture;

/// Why a file that is there could not be loaded. [`AssetError::Bad`] adds its path.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file is larger than the limit of {} MiB", .limit >> 20)]
    TooLarge { limit: u64 },
    #[error("the file is empty")]
    Empty,
    #[error("{}", lfs::NOT_FETCHED)]
    LfsPointer,
    #[error("this is not a {} model", formats::listed_names())]
    UnknownFormat,
    #[error("this is not a {} model: it is {kind}", formats::listed_names())]
    OtherKindOfFile { kind: &'static str },
    #[error(transparent)]
    Model(BoxedError),
    #[error(transparent)]
    Image(#[from] ImageError),
    #[error("the file is damaged in a way that its decoder did not expect")]
    DecoderPanicked,
}

/// Gives something for a file that a model names, from the spellings that the name may stand for.
type ByName<'a, T, E = AssetError> = &'a dyn Fn(&[String]) -> Result<T, E>;

/// Runs a decoder, and turns its panic into an error. Decoders are other people's code, fed with anybody's files.
pub fn catching_panics<T>(decode: impl FnOnce() -> Result<T, LoadError>) -> Result<T, LoadError> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or(Err(LoadError::DecoderPanicked))
}

/// A file's bytes, refused before they are read if there are more than `limit`.
pub fn bytes(path: &Path, limit: u64) -> Result<Vec<u8>, LoadError> {
    let file = std::fs::File::open(path)?;
    let length = file.metadata()?.len();
    if length > limit {
        return Err(LoadError::TooLarge { limit });
    }
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A model from the bytes of its file, known by content. Its textures are not loaded.
pub fn model_from_bytes(bytes: &[u8], read_sibling: ByName<'_, Vec<u8>, io::Error>) -> Result<Model, LoadError> {
    decode_model(bytes, &|spellings| Ok(read_sibling(spellings)?))
}

/// A model from its file, without its textures. `find` locates the files that it names.
pub fn model(path: &Path, find: ByName<'_, PathBuf>) -> Result<Model, LoadError> {
    decode_model(&bytes(path, MAX_MODEL_BYTES)?, &|spellings| Ok(sibling_bytes(&find(spellings)?)?))
}

/// The spellings of each file name in a model's file. A damaged file gives those that can be read.
pub fn references(bytes: &[u8]) -> Vec<Vec<String>> {
    let content = without_preamble(bytes);
    match formats::by_content(content) {
        Some(format) => (format.references)(content),
        None => Vec::new(),
    }
}

fn decode_model(bytes: &[u8], read_sibling: ReadSibling<'_>) -> Result<Model, LoadError> {
    let content = without_preamble(bytes);
    if let Some(format) = formats::by_content(content) {
        (format.read)(content, read_sibling).map_err(LoadError::Model)
    } else if content.is_empty() {
        Err(LoadError::Empty)
    } else if lfs::is_pointer(content) {
        Err(LoadError::LfsPointer)
    } else if let Some(kind) = file_signature::kind_by_signature(content) {
        Err(LoadError::OtherKindOfFile { kind })
    } else {
        Err(LoadError::UnknownFormat)
    }
}

/// A file without the byte order mark and the white space that a text editor may have put at its start.
fn without_preamble(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start()
}

/// The bytes of a file that a model needs in order to load, such as a glTF buffer.
fn sibling_bytes(path: &Path) -> Result<Vec<u8>, AssetError> {
    let content = bytes(path, MAX_MODEL_BYTES).map_err(|cause| AssetError::bad(path, cause))?;
    // A buffer has no signature, so a pointer could pass for a small one.
    if lfs::is_pointer(&content) {
        return Err(AssetError::bad(path, LoadError::LfsPointer));
    }
    Ok(content)
}

/// A texture from the bytes of an image file.
pub fn texture(bytes: &[u8]) -> Result<Texture, ImageError> {
    Ok(Texture::new(image_file::decode(bytes)?.into_rgba8()))
}

/// Gives a model's materials their textures. One that fails leaves a warning, and the material's plain colour.
pub fn attach_textures(model: &mut Model, path: &Path, from_file: ByName<'_, Arc<Texture>>) {
    take_namesake_texture(model, path, from_file);
    let mut loaded = HashMap::new();
    for material in model.parts.iter_mut().map(|part| &mut part.material) {
        for slot in [&mut material.texture, &mut material.emissive_texture] {
            let Some(source) = &slot.source else { continue };
            let image = loaded.entry(source.clone()).or_insert_with(|| match texture_from(source, path, from_file) {
                Ok(texture) => Some(texture),
                Err(error) => {
                    model.warnings.push(error);
                    None
                }
            });
            slot.image = image.clone();
        }
        // Without its texture, the emissive colour would drown the model's shape.
        if material.emissive_texture.source.is_some() && material.emissive_texture.image.is_none() {
            material.emissive = Vec3::ZERO;
        }
        if material.alpha == Alpha::AsTextureSuggests {
            material.alpha = material.texture.image.as_ref().map_or(Alpha::Opaque, |texture| texture.suggested_alpha);
            // Leaves and fences are single sheets, and the format cannot say so.
            material.double_sided = matches!(material.alpha, Alpha::CutOut(_));
        }
    }
}

fn texture_from(
    source: &TextureSource,
    model_path: &Path,
    from_file: ByName<'_, Arc<Texture>>,
) -> Result<Arc<Texture>, AssetError> {
    match source {
        TextureSource::File(spellings) => from_file(spellings),
        TextureSource::Unreadable(cause) => Err(AssetError::bad(model_path, cause)),
        TextureSource::Embedded { label, bytes } => match texture(bytes) {
            Ok(texture) => Ok(Arc::new(texture)),
            Err(cause) => Err(AssetError::bad(model_path, format_args!("{label}: {cause}"))),
        },
    }
}

/// Gives a model that has texture coordinates but names no texture the image beside it that has its name, if its
/// format does that. The model's own materials are then only the exporter's default, so they are replaced.
fn take_namesake_texture(model: &mut Model, path: &Path, from_file: ByName<'_, Arc<Texture>>) {
    let lacks_texture = formats::by_extension(path).is_some_and(|format| format.takes_namesake_texture)
        && model.parts.iter().all(|part| part.material.texture.source.is_none())
        && model.vertices.iter().any(|vertex| vertex.uv != Vec2::ZERO);
    if !lacks_texture {
        return;
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let names = ["png", "dds", "tga", "bmp", "jpg"].map(|extension| format!("{stem}.{extension}"));
    if matches!(from_file(&names), Err(AssetError::Missing { .. })) {
        return;
    }
    let texture = TextureSlot { source: Some(TextureSource::File(names.into())), image: None };
    let material = Material { texture, alpha: Alpha::AsTextureSuggests, ..Material::default() };
    for part in &mut model.parts {
        part.material = material.clone();
    }
}
