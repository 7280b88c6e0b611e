//! Materials, with all their maps.

use glam::{Affine2, Vec3, Vec4};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};
use serde::Deserialize;

use super::document::Document;
use super::error::GltfError;
use super::extensions::{self, Others};
use super::uri::Uri;
use crate::model::{Alpha, Material, Sampling, TextureSlot, TextureSource, Wrap};

/// The numbers of the sets of texture coordinates that become a vertex's first, and its second if it needs one.
pub type UvSets = (u32, Option<u32>);

/// The default material and then the file's, each with the coordinates that it needs.
pub fn all(document: &Document<'_>) -> Result<(Vec<Material>, Vec<UvSets>), GltfError> {
    let mut reader = MaterialReader { document, images: vec![None; document.root.images.len()] };
    let mut materials = vec![(Material::default(), (0, None))];
    for (index, source) in document.root.materials.iter().enumerate() {
        materials.push(reader.read(source).map_err(|error| error.within("material", index))?);
    }
    Ok(materials.into_iter().unzip())
}

/// How a material uses a texture, whichever kind of map that is.
struct Mapping {
    texture: Index<json::Texture>,
    uv_set: u32,
    transform: Affine2,
}

impl Mapping {
    fn new(texture: Index<json::Texture>, uv_set: u32, transform: Option<&TextureTransform>) -> Self {
        let Some(TextureTransform { offset, rotation, scale, tex_coord, .. }) = transform else {
            return Self { texture, uv_set, transform: Affine2::IDENTITY };
        };
        // The angle is negated, since V runs down.
        let transform = Affine2::from_scale_angle_translation(scale.0.into(), -rotation.0, offset.0.into());
        Self { texture, uv_set: tex_coord.unwrap_or(uv_set), transform }
    }

    fn of_info(info: &Info) -> Self {
        let transform = info.extensions.as_ref().and_then(|extensions| extensions.texture_transform.as_ref());
        Self::new(info.index, info.tex_coord, transform)
    }

    /// For normal and occlusion maps, whose transforms the `gltf` crate leaves unparsed.
    fn of_other(texture: Index<json::Texture>, uv_set: u32, others: Option<&Others>) -> Result<Self, GltfError> {
        Ok(Self::new(texture, uv_set, extensions::get(others, extensions::TEXTURE_TRANSFORM)?.as_ref()))
    }
}

#[derive(Deserialize)]
struct OtherSource {
    source: Index<json::Image>,
}

/// The part of `KHR_materials_specular` that is read.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Specular {
    specular_factor: Option<f32>,
    specular_color_factor: Option<[f32; 3]>,
}

struct MaterialReader<'a> {
    document: &'a Document<'a>,
    /// Each image is read once, however many materials use it.
    images: Vec<Option<TextureSource>>,
}

impl MaterialReader<'_> {
    fn read(&mut self, source: &json::Material) -> Result<(Material, UvSets), GltfError> {
        let mut material = factors(source);
        let others = source.extensions.as_ref().map(|own| &own.others);
        if let Some(specular) = extensions::get::<Specular>(others, extensions::SPECULAR)? {
            let colour = specular.specular_color_factor.map_or(Vec3::ONE, Vec3::from);
            material.specular = (specular.specular_factor.unwrap_or(1.0) * colour.max_element()).clamp(0.0, 1.0);
        }
        let mappings = mappings(source)?;
        let mut sets = mappings.iter().flatten().map(|mapping| mapping.uv_set);
        let first = sets.next().unwrap_or(0);
        let second = sets.find(|set| *set != first);
        for (slot, mapping) in material.slots_mut().into_iter().zip(mappings) {
            if let Some(Mapping { texture, uv_set, transform }) = mapping {
                *slot = TextureSlot { uses_second_uv: Some(uv_set) == second, transform, ..self.slot(texture)? };
            }
        }
        Ok((material, (first, second)))
    }

    fn slot(&mut self, index: Index<json::Texture>) -> Result<TextureSlot, GltfError> {
        let document = self.document;
        let texture = document.get(index, "texture")?;
        // A plain image that stands beside one of another format is the original, so it goes first.
        let mut image = texture.source;
        for name in extensions::IMAGE_SOURCES {
            let other: Option<OtherSource> = extensions::get(texture.extensions.as_ref().map(|own| &own.others), name)?;
            if let Some(other) = other
                && image.value() >= self.images.len()
            {
                image = other.source;
            }
        }
        let unreadable = |error: GltfError| TextureSource::Unreadable(error.within("image", image.value()).to_string());
        let source = match self.images.get_mut(image.value()) {
            Some(known) => known.get_or_insert_with(|| read_image(document, image).unwrap_or_else(unreadable)).clone(),
            None => TextureSource::Unreadable(format!("texture {index} has no image but in an unsupported extension")),
        };
        let sampler = texture.sampler.map(|sampler| document.get(sampler, "sampler")).transpose()?;
        Ok(TextureSlot { sampling: sampler.map(sampling).unwrap_or_default(), ..TextureSlot::of(Some(source)) })
    }
}

/// A material without its textures. A specular-glossiness one counts as no metal.
fn factors(source: &json::Material) -> Material {
    let own = source.extensions.as_ref();
    let metallic = &source.pbr_metallic_roughness;
    let (colour, metallic, roughness) = match own.and_then(|own| own.pbr_specular_glossiness.as_ref()) {
        // With a map, the factor is only its ceiling, and says nothing of the surface.
        Some(glossy) if glossy.specular_glossiness_texture.is_some() => (glossy.diffuse_factor.0, 0.0, 0.7),
        Some(glossy) => (glossy.diffuse_factor.0, 0.0, 1.0 - glossy.glossiness_factor.0),
        None => (metallic.base_color_factor.0, metallic.metallic_factor.0, metallic.roughness_factor.0),
    };
    let strength = own.and_then(|own| own.emissive_strength.as_ref()).map_or(1.0, |own| own.emissive_strength.0);
    Material {
        name: source.name.clone().unwrap_or_default(),
        colour: Vec4::from(colour),
        emissive: Vec3::from(source.emissive_factor.0) * strength,
        metallic,
        roughness,
        normal_scale: source.normal_texture.as_ref().map_or(1.0, |normal| normal.scale),
        occlusion_strength: source.occlusion_texture.as_ref().map_or(1.0, |occlusion| occlusion.strength.0),
        alpha: match source.alpha_mode {
            Valid(AlphaMode::Mask) => Alpha::CutOut(source.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0)),
            Valid(AlphaMode::Blend) => Alpha::Blend,
            _ => Alpha::Opaque,
        },
        double_sided: source.double_sided,
        unlit: own.is_some_and(|own| own.unlit.is_some()),
        ..Material::default()
    }
}

/// A material's maps, in the order of [`Material::slots`].
fn mappings(source: &json::Material) -> Result<[Option<Mapping>; 5], GltfError> {
    let metallic = &source.pbr_metallic_roughness;
    let (colour, metallic) = match source.extensions.as_ref().and_then(|own| own.pbr_specular_glossiness.as_ref()) {
        Some(glossy) => (glossy.diffuse_texture.as_ref(), None),
        None => (metallic.base_color_texture.as_ref(), metallic.metallic_roughness_texture.as_ref()),
    };
    let normal = source.normal_texture.as_ref();
    let normal =
        normal.map(|map| Mapping::of_other(map.index, map.tex_coord, map.extensions.as_ref().map(|own| &own.others)));
    let occlusion = source.occlusion_texture.as_ref();
    let occlusion = occlusion
        .map(|map| Mapping::of_other(map.index, map.tex_coord, map.extensions.as_ref().map(|own| &own.others)));
    let [colour, emissive, metallic] =
        [colour, source.emissive_texture.as_ref(), metallic].map(|info| info.map(Mapping::of_info));
    Ok([colour, emissive, metallic, normal.transpose()?, occlusion.transpose()?])
}

fn sampling(sampler: &json::texture::Sampler) -> Sampling {
    let wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    Sampling { wrap, pixelated: matches!(sampler.mag_filter, Some(Valid(MagFilter::Nearest))) }
}

fn read_image(document: &Document<'_>, index: Index<json::Image>) -> Result<TextureSource, GltfError> {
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
