//! Materials, in glTF's terms. Their colours are taken as linear, which is how Blender and Maya write them.

use std::collections::HashMap;
use std::sync::Arc;

use engine_base::path_spelling::last_part;
use glam::{Affine2, Vec2, Vec3};
use ufbx::{MaterialMap, ShaderType};

use super::vector;
use crate::formats::spellings::with_likely_places;
use crate::model::{Alpha, Material, Sampling, TextureSlot, TextureSource, Wrap};
use crate::paths::is_absolute;
use crate::texture::{Packed, Packing};

/// The names of the sets of coordinates that become a vertex's first and its second.
pub type UvSetNames<'a> = (Option<&'a str>, Option<&'a str>);

/// What the names of a file's textures are completed with.
#[derive(Clone, Copy)]
pub struct TextureNames<'a> {
    pub model_stem: &'a str,
    /// What goes before a relative name. It ends in a slash, unless it is empty.
    pub folder: &'a str,
}

impl TextureNames<'_> {
    /// The spellings of each image that a material uses, and that is not embedded.
    pub fn of_all_files(self, scene: &ufbx::Scene) -> Vec<Vec<String>> {
        let used = scene.meshes.iter().flat_map(|mesh| &mesh.element.instances).flat_map(|node| &node.materials);
        let textures = used.flat_map(|material| &material.textures).flat_map(|used| &used.texture.file_textures);
        textures.filter(|texture| texture.content.is_empty()).map(|texture| self.spellings(texture)).collect()
    }

    fn spellings(self, texture: &ufbx::Texture) -> Vec<String> {
        let written = [&texture.raw_relative_filename, &texture.raw_absolute_filename];
        let Some(name) = written.into_iter().find(|name| !name.is_empty()) else { return Vec::new() };
        let folder = if is_absolute(&String::from_utf8_lossy(name)) { "" } else { self.folder };
        with_likely_places(&[folder.as_bytes(), name].concat(), self.model_stem)
    }
}

pub struct MaterialReader<'a> {
    names: TextureNames<'a>,
    /// The bytes of each embedded image by the index of its file, so that they are copied once.
    embedded: HashMap<u32, Arc<[u8]>>,
    /// Blender's FBX has the reciprocal of a texture's tiling.
    has_inverse_tiling: bool,
}

impl<'a> MaterialReader<'a> {
    pub fn new(names: TextureNames<'a>, scene: &ufbx::Scene) -> Self {
        let has_inverse_tiling = scene.metadata.exporter == ufbx::Exporter::BlenderBinary;
        Self { names, embedded: HashMap::new(), has_inverse_tiling }
    }

    pub fn read<'m>(&mut self, source: &'m ufbx::Material) -> (Material, UvSetNames<'m>) {
        let ufbx::Material { pbr, fbx, .. } = source;
        let colour = file_of(&pbr.base_color).or(file_of(&fbx.diffuse_color));
        let opacity = [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor].into_iter().find_map(file_of);
        let emissive = file_of(&pbr.emission_color).or(file_of(&fbx.emission_color));
        let metal = file_of(&pbr.metalness);
        let (smoothness, packing) = match file_of(&pbr.glossiness) {
            Some(glossiness) => (Some(glossiness), Packing::MetalAndGlossiness),
            None => (file_of(&pbr.roughness), Packing::MetalAndRoughness),
        };
        let normal = file_of(&pbr.normal_map).or(file_of(&fbx.normal_map));
        let occlusion = file_of(&pbr.ambient_occlusion);

        // An opacity map that is the colour's own image only says that its alpha is meant.
        let own_opacity = opacity.filter(|opacity| colour.is_none_or(|colour| colour.file_index != opacity.file_index));
        let images = [[colour, own_opacity], [emissive, None], [metal, smoothness], [normal, None], [occlusion, None]];
        let packings = [own_opacity.map(|_| Packing::ColourAndOpacity), None, Some(packing), None, None];
        let mut sets = images.iter().flatten().flatten().map(|texture| &*texture.uv_set);
        let first_set = sets.next();
        let second_set = sets.find(|set| Some(*set) != first_set);

        let opacity_factor = if opacity.is_some() { 1.0 } else { opacity_of(source) };
        // A texture takes the place of the colour, where glTF would multiply the two.
        let base_colour = if colour.is_some() { Vec3::ONE } else { tinted(&pbr.base_color, &pbr.base_factor, 0.8) };
        let glow = tinted(&pbr.emission_color, &pbr.emission_factor, 0.0);
        let mut material = Material {
            name: source.element.name.to_string(),
            colour: base_colour.min(Vec3::ONE).extend(opacity_factor),
            emissive: if emissive.is_some() { Vec3::splat(number(&pbr.emission_factor, 1.0)) } else { glow },
            metallic: if metal.is_some() { 1.0 } else { number(&pbr.metalness, 0.0).min(1.0) },
            roughness: if smoothness.is_some() { 1.0 } else { roughness_of(source) },
            alpha: if opacity_factor < 1.0 { Alpha::Blend } else { Alpha::AsTextureSuggests },
            double_sided: source.features.double_sided.enabled,
            unlit: source.features.unlit.enabled,
            ..Material::default()
        };
        for ((slot, images), packing) in material.slots_mut().into_iter().zip(images).zip(packings) {
            let Some(leading) = images.into_iter().flatten().next() else { continue };
            let sources = images.map(|image| self.source(image?));
            *slot = TextureSlot {
                source: match (packing, sources) {
                    (Some(packing), images) => Some(TextureSource::Packed(Box::new(Packed { packing, images }))),
                    (None, [only, _]) => only,
                },
                uses_second_uv: second_set == Some(&leading.uv_set),
                ..mapping(leading, self.has_inverse_tiling)
            };
        }
        (material, (first_set, second_set))
    }

    fn source(&mut self, texture: &ufbx::Texture) -> Option<TextureSource> {
        if texture.content.is_empty() {
            let spellings = self.names.spellings(texture);
            return (!spellings.is_empty()).then_some(TextureSource::File(spellings));
        }
        // The label must tell it from the file's other images, which may have its name.
        let number = if texture.has_file { texture.file_index } else { u32::MAX - texture.element.typed_id };
        let name = last_part(&texture.filename);
        let bytes = self.embedded.entry(number).or_insert_with(|| texture.content[..].into()).clone();
        Some(TextureSource::Embedded { label: format!("embedded image {number}, {name}"), bytes })
    }
}

/// The image behind a map, which may be inside a layered texture or a shader's graph.
fn file_of(map: &MaterialMap) -> Option<&ufbx::Texture> {
    let texture = map.texture.as_ref().filter(|_| map.texture_enabled)?;
    texture.file_textures.first().map(|file| &**file)
}

fn number(map: &MaterialMap, absent: f32) -> f32 {
    if map.has_value && map.value_vec4.x.is_finite() { (map.value_vec4.x as f32).max(0.0) } else { absent }
}

/// A colour times its factor. `absent` is the grey of a material that gives none.
fn tinted(colour: &MaterialMap, factor: &MaterialMap, absent: f32) -> Vec3 {
    let ufbx::Vec4 { x, y, z, .. } = colour.value_vec4;
    let colour = if colour.has_value { vector(ufbx::Vec3 { x, y, z }).max(Vec3::ZERO) } else { Vec3::splat(absent) };
    colour * number(factor, 1.0)
}

/// An MTL without `Pr` has only the exponent `Ns`, which runs to 1000, where FBX's runs to 100.
fn roughness_of(material: &ufbx::Material) -> f32 {
    let exponent = &material.fbx.specular_exponent;
    if material.shader_type == ShaderType::WavefrontMtl
        && exponent.has_value
        && material.element.props.find_prop("Pr").is_none()
    {
        return 1.0 - (number(exponent, 0.0) / 1000.0).sqrt().min(1.0);
    }
    number(&material.pbr.roughness, 1.0).min(1.0)
}

/// Programs disagree on what FBX's transparency means, so a plain `Opacity` goes first. One of 0 is never meant.
fn opacity_of(material: &ufbx::Material) -> f32 {
    let ufbx::Material { pbr, fbx, .. } = material;
    let opacity = match material.element.props.find_prop("Opacity") {
        _ if pbr.opacity.has_value => number(&pbr.opacity, 1.0),
        Some(property) => property.value_vec4.x as f32,
        None if matches!(material.shader_type, ShaderType::FbxLambert | ShaderType::FbxPhong) => {
            1.0 - tinted(&fbx.transparency_color, &fbx.transparency_factor, 0.0).element_sum() / 3.0
        }
        None => 1.0,
    };
    if opacity > 0.0 { opacity.min(1.0) } else { 1.0 }
}

/// How a texture lies on the surface.
fn mapping(texture: &ufbx::Texture, has_inverse_tiling: bool) -> TextureSlot {
    let option = |name: &str| texture.element.props.find_prop(name);
    let pair =
        |name: &str| option(name).map(|option| Vec2::new(option.value_vec4.x as f32, option.value_vec4.y as f32));
    // An FBX has the tiling and the offset in the texture, and an MTL in options before its name.
    let in_file = if texture.has_uv_transform {
        let ufbx::Matrix { m00, m10, m01, m11, m03, m13, .. } = texture.texture_to_uv;
        let written = Affine2::from_cols_array(&[m00, m10, m01, m11, m03, m13].map(|number| number as f32));
        let tiling = vector(texture.uv_transform.scale).truncate();
        if has_inverse_tiling { written * Affine2::from_scale((tiling * tiling).recip()) } else { written }
    } else {
        Affine2::from_scale_angle_translation(pair("s").unwrap_or(Vec2::ONE), 0.0, pair("o").unwrap_or_default())
    };
    // V runs up in the file.
    let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
    let is_usable = in_file.is_finite() && in_file.matrix2.determinant() != 0.0;
    let is_clamped = option("clamp").is_some_and(|option| option.value_str == "on");
    let wrap = |mode| if is_clamped || mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
    TextureSlot {
        sampling: Sampling { wrap: [texture.wrap_u, texture.wrap_v].map(wrap), pixelated: false },
        transform: if is_usable { flip * in_file * flip } else { Affine2::IDENTITY },
        ..TextureSlot::default()
    }
}
