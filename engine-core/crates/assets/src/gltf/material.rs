//! Materials, with their base-colour and emissive textures.

use glam::{Affine2, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::Document;
use super::data::Uri;
use crate::model::{Alpha, Material, Sampling, TextureSource, Wrap};

/// The default material, then the file's.
pub fn all(document: &Document<'_>) -> Result<Vec<Material>, String> {
    let mut images = vec![None; document.root.images.len()];
    let own = document.root.materials.iter().enumerate().map(|(index, material)| {
        read(document, material, &mut images).map_err(|cause| format!("material {index}: {cause}"))
    });
    std::iter::once(Ok(Material::default())).chain(own).collect()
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
        Some(by) => (
            by.tex_coord.unwrap_or(info.tex_coord),
            Affine2::from_scale_angle_translation(by.scale.0.into(), -by.rotation.0, by.offset.0.into()),
        ),
        None => (info.tex_coord, Affine2::IDENTITY),
    })
}

fn read(
    document: &Document<'_>,
    source: &json::Material,
    images: &mut [Option<TextureSource>],
) -> Result<Material, String> {
    let (colour, info) = base_colour(source);
    let mut material = Material {
        colour: Vec4::from(colour),
        glow: source.emissive_factor.0.into(),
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
    for (slot, info) in [(&mut material.texture, info), (&mut material.glow_texture, source.emissive_texture.as_ref())]
    {
        let Some(info) = info else { continue };
        let texture = document.get(info.index, "texture")?;
        sampler = sampler.or(texture.sampler);
        let read = || {
            image(document, texture.source)
                .unwrap_or_else(|it| TextureSource::Unreadable(format!("image {}: {it}", texture.source)))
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

fn image(document: &Document<'_>, index: Index<json::Image>) -> Result<TextureSource, String> {
    let image = document.get(index, "image")?;
    let embedded = |bytes: &[u8]| {
        document.charge(bytes.len() as u64)?;
        Ok(TextureSource::Embedded { label: format!("image {index}"), bytes: bytes.into() })
    };
    match (image.buffer_view, image.uri.as_deref().map(Uri::parse).transpose()?) {
        (Some(view), _) => embedded(document.view(view)?.0),
        (None, Some(Uri::Data(bytes))) => embedded(&bytes),
        (None, Some(Uri::File(spellings))) => Ok(TextureSource::File(spellings)),
        (None, None) => Err("it has no data".to_owned()),
    }
}
