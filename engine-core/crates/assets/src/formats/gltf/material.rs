//! Materials, with their base-colour and emissive textures.

use glam::{Affine2, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::document::Document;
use super::error::GltfError;
use super::uri::Uri;
use crate::model::{Alpha, Material, Sampling, TextureSource, Wrap};

/// The default material, then the file's.
pub fn all(document: &Document<'_>) -> Result<Vec<Material>, GltfError> {
    // Each image is read once, however many materials use it.
    let mut images = vec![None; document.root.images.len()];
    let mut materials = vec![Material::default()];
    for (index, source) in document.root.materials.iter().enumerate() {
        materials.push(read(document, source, &mut images).map_err(|error| error.within("material", index))?);
    }
    Ok(materials)
}

/// The colour factor and texture, of whichever workflow the material uses.
fn base_colour(material: &json::Material) -> ([f32; 4], Option<&Info>) {
    let metallic = &material.pbr_metallic_roughness;
    match material.extensions.as_ref().and_then(|extensions| extensions.pbr_specular_glossiness.as_ref()) {
        Some(glossy) => (glossy.diffuse_factor.0, glossy.diffuse_texture.as_ref()),
        None => (metallic.base_color_factor.0, metallic.base_color_texture.as_ref()),
    }
}

/// Which set of texture coordinates the base colour uses, and how it transforms them.
pub fn uv_mapping(material: &json::Material) -> Option<(u32, Affine2)> {
    let info = base_colour(material).1.or(material.emissive_texture.as_ref())?;
    Some(match info.extensions.as_ref().and_then(|extensions| extensions.texture_transform.as_ref()) {
        Some(transform) => (
            transform.tex_coord.unwrap_or(info.tex_coord),
            Affine2::from_scale_angle_translation(
                transform.scale.0.into(),
                -transform.rotation.0,
                transform.offset.0.into(),
            ),
        ),
        None => (info.tex_coord, Affine2::IDENTITY),
    })
}

fn read(
    document: &Document<'_>,
    source: &json::Material,
    images: &mut [Option<TextureSource>],
) -> Result<Material, GltfError> {
    let (colour, info) = base_colour(source);
    let mut material = Material {
        colour: Vec4::from(colour),
        emissive: source.emissive_factor.0.into(),
        alpha: match source.alpha_mode {
            Valid(AlphaMode::Mask) => Alpha::CutOut(source.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0)),
            Valid(AlphaMode::Blend) => Alpha::Blend,
            _ => Alpha::Opaque,
        },
        double_sided: source.double_sided,
        unlit: source.extensions.as_ref().is_some_and(|extensions| extensions.unlit.is_some()),
        ..Material::default()
    };
    let mut sampler = None;
    for (slot, info) in
        [(&mut material.texture, info), (&mut material.emissive_texture, source.emissive_texture.as_ref())]
    {
        let Some(info) = info else { continue };
        let texture = document.get(info.index, "texture")?;
        sampler = sampler.or(texture.sampler);
        let read = || match image(document, texture.source) {
            Ok(source) => source,
            Err(error) => TextureSource::Unreadable(error.within("image", texture.source.value()).to_string()),
        };
        slot.source = Some(match images.get_mut(texture.source.value()) {
            Some(known) => known.get_or_insert_with(read).clone(),
            None => TextureSource::Unreadable(format!(
                "texture {} has no image but in an unsupported extension",
                info.index
            )),
        });
    }
    if let Some(sampler) = sampler {
        let sampler = document.get(sampler, "sampler")?;
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
            Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        material.sampling = Sampling { wrap, pixelated: matches!(sampler.mag_filter, Some(Valid(MagFilter::Nearest))) };
    }
    Ok(material)
}

fn image(document: &Document<'_>, index: Index<json::Image>) -> Result<TextureSource, GltfError> {
    let image = document.get(index, "image")?;
    let embedded = |bytes: &[u8]| {
        document.reserve(bytes.len() as u64)?;
        Ok(TextureSource::Embedded { label: format!("image {index}"), bytes: bytes.into() })
    };
    match (image.buffer_view, image.uri.as_deref().map(Uri::parse).transpose()?) {
        (Some(view), _) => embedded(document.view(view)?.0),
        (None, Some(Uri::Data(bytes))) => embedded(&bytes),
        (None, Some(Uri::File(spellings))) => Ok(TextureSource::File(spellings)),
        (None, None) => Err(GltfError::NoData),
    }
}
