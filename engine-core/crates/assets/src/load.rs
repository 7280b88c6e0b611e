//! Reading one file into an asset.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_base::{file_signature, lfs};

use super::model::{Alpha, Material, TextureSlot, TextureSource};
use super::texture::Texture;
use super::{AssetError, MAX_MODEL_BYTES, Model, gltf, picture, x};

/// Enough for the largest image, uncompressed at 16 bits a channel.
pub const MAX_IMAGE_BYTES: u64 = 1 << 32;

/// Gives something for a file that a model names, from the spellings that the name may stand for.
type ByName<'a, T> = &'a dyn Fn(&[String]) -> Result<T, AssetError>;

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
    } else if lfs::is_pointer(bytes) {
        Err(lfs::NOT_FETCHED.to_owned())
    } else {
        let kind = file_signature::kind_by_signature(bytes).map(|kind| format!(": it is {kind}")).unwrap_or_default();
        Err(format!("this is not a .x, glTF or GLB model{kind}"))
    }
}

/// A model from its file. `find` locates the files that it names.
pub fn model(path: &Path, find: ByName<'_, PathBuf>) -> Result<Model, String> {
    let read_sibling = |spellings: &[String]| {
        let file = find(spellings).map_err(|it| it.to_string())?;
        let failed = |cause: &str| format!("{}: {cause}", file.display());
        let content = bytes(&file, MAX_MODEL_BYTES).map_err(|cause| failed(&cause))?;
        // A buffer has no signature, so a pointer could pass for a small one.
        if lfs::is_pointer(&content) { Err(failed(lfs::NOT_FETCHED)) } else { Ok(content) }
    };
    model_from_bytes(&bytes(path, MAX_MODEL_BYTES)?, &read_sibling)
}

pub fn texture(bytes: &[u8]) -> Result<Texture, String> {
    picture::decode(bytes).map(|image| Texture::new(image.into_rgba8()))
}

/// Gives a model's materials their textures. One that fails leaves a warning, and the material's plain colour.
pub fn attach_textures(model: &mut Model, path: &Path, from_file: ByName<'_, Arc<Texture>>) {
    adopt_namesake_texture(model, path, from_file);
    let mut loaded = HashMap::new();
    for material in model.parts.iter_mut().map(|part| &mut part.material) {
        for slot in [&mut material.texture, &mut material.glow_texture] {
            let Some(source) = &slot.source else { continue };
            let load = || {
                let result = match source {
                    TextureSource::File(spellings) => from_file(spellings),
                    TextureSource::Unreadable(cause) => {
                        Err(AssetError::Bad { path: path.to_owned(), cause: cause.clone() })
                    }
                    TextureSource::Embedded { label, bytes } => (texture(bytes).map(Arc::new))
                        .map_err(|cause| AssetError::Bad { path: path.to_owned(), cause: format!("{label}: {cause}") }),
                };
                result.map_err(|error| model.warnings.push(error)).ok()
            };
            slot.image = loaded.entry(source.clone()).or_insert_with(load).clone();
        }
        // Without its texture, a glow would drown the model's shape.
        if material.glow_texture.source.is_some() && material.glow_texture.image.is_none() {
            material.glow = glam::Vec3::ZERO;
        }
        if material.alpha == Alpha::AsTextureSuggests {
            material.alpha = material.texture.image.as_ref().map_or(Alpha::Opaque, |texture| texture.suggested_alpha);
            // Leaves and fences are single sheets, and the format cannot say so.
            material.double_sided = matches!(material.alpha, Alpha::CutOut(_));
        }
    }
}

/// Many games gave a `.x` model its texture in code, so the file names none, and the image lies beside it
/// under the same name. The material is then only the exporter's default.
fn adopt_namesake_texture(model: &mut Model, path: &Path, from_file: ByName<'_, Arc<Texture>>) {
    let is_bare = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("x"))
        && model.parts.iter().all(|part| part.material.texture.source.is_none())
        && model.vertices.iter().any(|vertex| vertex.uv != glam::Vec2::ZERO);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let names = ["png", "dds", "tga", "bmp", "jpg"].map(|extension| format!("{stem}.{extension}"));
    if is_bare && !matches!(from_file(&names), Err(AssetError::Missing { .. })) {
        let texture = TextureSlot { source: Some(TextureSource::File(names.into())), image: None };
        let material = Material { texture, alpha: Alpha::AsTextureSuggests, ..Material::default() };
        model.parts.iter_mut().for_each(|part| part.material = material.clone());
    }
}
