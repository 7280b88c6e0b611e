//! Gives a model that has been read its textures. One that fails leaves a warning, and the material's plain colour.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::error::AssetError;
use crate::formats;
use crate::model::{Alpha, Material, Model, TextureSlot, TextureSource};
use crate::texture::{Packed, Texture, Usage};

/// Gives the texture in a file that a model names, from the spellings that the name may stand for.
pub type FromFile<'a> = &'a dyn Fn(&[String], Usage) -> Result<Arc<Texture>, AssetError>;

/// Fills in the slots of every level of detail. The maps that are drawn are loaded for `drawn_usage`.
pub fn attach_textures(model: &mut Model, path: &Path, drawn_usage: Usage, from_file: FromFile<'_>) {
    take_namesake_texture(model, path, drawn_usage, from_file);
    let mut loader = Loader { path, from_file, embedded: HashMap::new(), warnings: Vec::new() };
    let coarser = model.contents.lods.iter_mut().filter_map(Arc::get_mut).flat_map(|lod| &mut lod.parts);
    for part in model.parts.iter_mut().chain(coarser) {
        loader.fill_in(&mut part.material, drawn_usage);
    }
    model.warnings.append(&mut loader.warnings);
}

struct Loader<'a> {
    path: &'a Path,
    from_file: FromFile<'a>,
    /// The outcome for each embedded image by its label, so that its bytes are hashed once.
    embedded: HashMap<(String, Usage), Result<Arc<Texture>, AssetError>>,
    warnings: Vec<AssetError>,
}

impl Loader<'_> {
    fn fill_in(&mut self, material: &mut Material, drawn_usage: Usage) {
        let usages = [drawn_usage, drawn_usage, Usage::Stored, Usage::Stored, Usage::Stored];
        for (slot, usage) in material.slots_mut().into_iter().zip(usages) {
            slot.image = slot.source.as_mut().and_then(|source| self.load(source, usage));
        }
        // Without its texture, the emissive colour would drown the model's shape.
        if material.emissive_texture.source.is_some() && material.emissive_texture.image.is_none() {
            material.emissive = Vec3::ZERO;
        }
        if material.alpha == Alpha::AsTextureSuggests {
            material.alpha = material.texture.image.as_ref().map_or(Alpha::Opaque, |texture| texture.suggested_alpha);
            // Leaves and fences are single sheets, and the format cannot say so.
            material.double_sided |= matches!(material.alpha, Alpha::CutOut(_));
        }
    }

    fn load(&mut self, source: &mut TextureSource, usage: Usage) -> Option<Arc<Texture>> {
        let path = self.path;
        let outcome = match source {
            TextureSource::File(spellings) => (self.from_file)(spellings, usage),
            TextureSource::Unreadable(cause) => Err(AssetError::bad(path, cause)),
            TextureSource::Embedded { label, bytes } => {
                // The texture may be one that another file gave, and then this copy of the bytes is freed.
                let bytes = std::mem::take(bytes);
                let failed = |cause| AssetError::bad(path, format_args!("{label}: {cause}"));
                let known = self.embedded.entry((label.clone(), usage));
                known.or_insert_with(|| Texture::of_file(bytes, usage).map_err(failed)).clone()
            }
            TextureSource::Packed(packed) => {
                let images = packed.images.each_mut().map(|image| self.load(image.as_mut()?, Usage::Stored));
                if images.iter().all(Option::is_none) {
                    return None;
                }
                Texture::of_packed(Packed { packing: packed.packing, images }, usage)
                    .map_err(|cause| AssetError::bad(path, format_args!("one of its images: {cause}")))
            }
        };
        if let Err(error) = &outcome
            && !self.warnings.contains(error)
        {
            self.warnings.push(error.clone());
        }
        outcome.ok()
    }
}

/// Gives a model that has texture coordinates but names no texture the image beside it that has its name, if its
/// format does that. The model's own materials are then only the exporter's default, so they are replaced.
fn take_namesake_texture(model: &mut Model, path: &Path, usage: Usage, from_file: FromFile<'_>) {
    let lacks_texture = formats::by_extension(path).is_some_and(|format| format.takes_namesake_texture)
        && model.parts.iter().all(|part| part.material.texture.source.is_none())
        && model.vertices.iter().any(|vertex| vertex.uv != Vec2::ZERO);
    if !lacks_texture {
        return;
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let names = ["png", "dds", "tga", "bmp", "jpg"].map(|extension| format!("{stem}.{extension}"));
    if matches!(from_file(&names, usage), Err(AssetError::Missing { .. })) {
        return;
    }
    let texture = TextureSlot::of(Some(TextureSource::File(names.into())));
    let material = Material { texture, alpha: Alpha::AsTextureSuggests, ..Material::default() };
    let coarser = model.contents.lods.iter_mut().filter_map(Arc::get_mut).flat_map(|lod| &mut lod.parts);
    for part in model.parts.iter_mut().chain(coarser) {
        part.material = material.clone();
    }
}
