//! Reading one file into an asset.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::model::{Alpha, TextureSource};
use super::texture::Texture;
use super::{AssetError, MAX_MODEL_BYTES, Model, gltf, picture, x};
use crate::syntax::foreign;

/// Enough for the largest image, uncompressed at 16 bits a channel.
pub const MAX_IMAGE_BYTES: u64 = 1 << 32;

/// A file's bytes, refused before they are read if there are more than `limit`.
pub fn bytes(path: &Path, limit: u64) -> Result<Vec<u8>, String> {
    let failed = |error: std::io::Error| error.to_string();
    let file = std::fs::File::open(path).map_err(failed)?;
    let length = file.metadata().map_err(failed)?.len();
    if length > limit {
        return Err(format!("the file is larger than the limit of {} MiB", limit >> 20));
    }
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(limit).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

/// A model from the bytes of its file, known by content. Its textures are not loaded.
pub fn model_from_bytes(bytes: &[u8], read_sibling: gltf::ReadSibling<'_>) -> Result<Model, String> {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start();
    if bytes.starts_with(b"xof") {
        x::read(bytes)
    } else if bytes.starts_with(b"glTF") || bytes.starts_with(b"{") {
        gltf::read(bytes, read_sibling)
    } else if bytes.is_empty() {
        Err("the file is empty".to_owned())
    } else if bytes.starts_with(b"version https://git-lfs") {
        Err("the file is a Git LFS pointer: run `git lfs pull`".to_owned())
    } else {
        let kind = foreign::kind_by_signature(bytes).map(|kind| format!(": it is {kind}")).unwrap_or_default();
        Err(format!("this is not a .x, glTF or GLB model{kind}"))
    }
}

/// A model from its file. `find` locates the files that it names, from the spellings of a name.
pub fn model(path: &Path, find: &dyn Fn(&[String]) -> Result<std::path::PathBuf, AssetError>) -> Result<Model, String> {
    let read_sibling = |spellings: &[String]| bytes(&find(spellings).map_err(|it| it.to_string())?, MAX_MODEL_BYTES);
    model_from_bytes(&bytes(path, MAX_MODEL_BYTES)?, &read_sibling)
}

pub fn texture(bytes: &[u8]) -> Result<Texture, String> {
    picture::decode(bytes).map(|image| Texture::new(image.into_rgba8()))
}

/// Gives a model's materials their textures. One that fails leaves a warning, and the material's plain colour.
pub fn attach_textures(
    model: &mut Model,
    path: &Path,
    from_file: &dyn Fn(&[String]) -> Result<Arc<Texture>, AssetError>,
) {
    let mut loaded = HashMap::new();
    for material in model.parts.iter_mut().map(|part| &mut part.material) {
        if let Some(source) = &material.source {
            let load = || {
                let result = match source {
                    TextureSource::File(spellings) => from_file(spellings),
                    TextureSource::Embedded { label, bytes } => (texture(bytes).map(Arc::new))
                        .map_err(|cause| AssetError::Bad { path: path.to_owned(), cause: format!("{label}: {cause}") }),
                };
                result.map_err(|error| model.warnings.push(error)).ok()
            };
            material.texture = loaded.entry(source.clone()).or_insert_with(load).clone();
        }
        if material.alpha == Alpha::AsTextureSuggests {
            material.alpha = material.texture.as_ref().map_or(Alpha::Opaque, |texture| texture.suggested_alpha);
            // Leaves and fences are single sheets, and the format cannot say so.
            material.double_sided = matches!(material.alpha, Alpha::CutOut(_));
        }
    }
}
