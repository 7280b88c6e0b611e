//! Gives a model that has been read its textures. One that fails leaves a warning, and the material's plain colour.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use engine_base::content_hash::ContentHash;
use glam::{Vec2, Vec3};

use crate::error::AssetError;
use crate::formats;
use crate::model::{Alpha, Material, Model, Part, TextureSlot, TextureSource};
use crate::texture::{Packed, Texture, Usage};

/// A model's images may have this many pixels, and [`PIXELS_A_BYTE`] more for each byte of their files. A small file of
/// many huge, plain images could otherwise take all memory.
const FREE_PIXELS: i64 = 1 << 27;
const PIXELS_A_BYTE: i64 = 128;

/// Gives the texture in a file that a model names, from the spellings that the name may stand for.
pub type FromFile<'a> = &'a dyn Fn(&[String], Usage) -> Result<Arc<Texture>, AssetError>;

/// Fills in the slots of every level of detail. The maps that are drawn are loaded for `drawn_usage`.
pub fn attach_textures(model: &mut Model, path: &Path, drawn_usage: Usage, from_file: FromFile<'_>) {
    take_namesake_texture(model, path, drawn_usage, from_file);
    let mut loader = Loader {
        path,
        from_file,
        embedded: HashMap::new(),
        warnings: Vec::new(),
        drawn: HashSet::new(),
        pixels_left: FREE_PIXELS,
    };
    loader.fill_in_parts(model, drawn_usage);
    for lod in model.contents.lods.iter_mut().filter_map(Arc::get_mut) {
        loader.fill_in_parts(lod, drawn_usage);
    }
    model.warnings.append(&mut loader.warnings);
}

struct Loader<'a> {
    path: &'a Path,
    from_file: FromFile<'a>,
    /// The outcome for each embedded image by its label, so that its bytes are hashed once.
    embedded: HashMap<(String, Usage), Result<Arc<Texture>, AssetError>>,
    warnings: Vec<AssetError>,
    /// The images that have been counted against `pixels_left`.
    drawn: HashSet<ContentHash>,
    pixels_left: i64,
}

impl Loader<'_> {
    fn fill_in_parts(&mut self, model: &mut Model, drawn_usage: Usage) {
        for Part { indices, material } in &mut model.parts {
            self.fill_in(material, drawn_usage);
            let mut corners = model.indices[indices.start as usize..indices.end as usize].iter();
            material.has_hard_edges = material.texture.image.as_ref().is_some_and(|image| image.has_hard_edges)
                && material.colour.w >= 1.0
                && corners.all(|index| model.vertices[*index as usize].colour[3] == 255);
        }
    }

    fn fill_in(&mut self, material: &mut Material, drawn_usage: Usage) {
        let [colour, emissive, others @ ..] = material.slots_mut();
        for slot in [colour, emissive] {
            slot.image = slot.source.as_mut().and_then(|source| self.load_drawn(source, drawn_usage));
        }
        let data_usage = if drawn_usage == Usage::Stored { Usage::Stored } else { Usage::Data };
        for slot in others {
            slot.image = slot.source.as_mut().and_then(|source| self.load_drawn(source, data_usage));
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

    fn load_drawn(&mut self, source: &mut TextureSource, usage: Usage) -> Option<Arc<Texture>> {
        // Once they are spent, only the header is read, to tell whether the image is one that has been paid for.
        if self.pixels_left < 0
            && let hash = self.load(&mut source.clone(), Usage::Stored)?.hash()
            && !self.drawn.contains(&hash)
        {
            self.warn(AssetError::bad(self.path, "its images have too many pixels for the size of their files"));
            return None;
        }
        let texture = self.load(source, usage)?;
        if self.drawn.insert(texture.hash()) {
            let pixels = i64::from(texture.size[0]) * i64::from(texture.size[1]);
            self.pixels_left += texture.file_bytes() as i64 * PIXELS_A_BYTE - pixels;
        }
        Some(texture)
    }

    fn warn(&mut self, error: AssetError) {
        if !self.warnings.contains(&error) {
            self.warnings.push(error);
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
        outcome.map_err(|error| self.warn(error)).ok()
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
