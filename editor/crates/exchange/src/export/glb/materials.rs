//! Materials with all their maps. Equal materials, textures, samplers and images are each written once.

use std::collections::{HashMap, HashSet};

use engine_assets::model::{Alpha, Material, Sampling, TextureSlot, Wrap};
use engine_assets::texture::Texture;
use engine_base::content_hash::ContentHash;
use glam::Affine2;
use gltf::json::image::MimeType;
use gltf::json::texture::{MagFilter, MinFilter, Sampler, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Image, Index};
use image::ImageFormat;
use serde_json::{Value, json};

use super::file::{GlbFile, finite};
use crate::export::ExportError;
use crate::export::encoding::encode_image;

const UNLIT: &str = "KHR_materials_unlit";
const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
const SPECULAR: &str = "KHR_materials_specular";
const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";

#[derive(Default)]
pub struct MaterialWriter {
    images: HashMap<ContentHash, Index<Image>>,
    samplers: HashMap<Sampling, Index<Sampler>>,
    textures: HashMap<(Index<Image>, Sampling), Index<json::Texture>>,
    /// Each material by its JSON, with the name that it wanted.
    materials: HashMap<String, Index<json::Material>>,
    /// The names that are taken, in lower case since importers may make files of them.
    names: HashSet<String>,
}

impl MaterialWriter {
    /// Adds a material. One that has no name takes that of its model.
    pub fn add(
        &mut self,
        file: &mut GlbFile,
        material: &Material,
        model_name: &str,
    ) -> Result<Index<json::Material>, ExportError> {
        let mut maps = Vec::new();
        for slot in material.slots() {
            maps.push(self.map(file, slot)?);
        }
        let name = if material.name.is_empty() { model_name } else { &material.name };
        let description = describe(file, material, maps);
        self.add_described(file, name, description)
    }

    /// Adds the material of a baked ground.
    pub fn add_baked(
        &mut self,
        file: &mut GlbFile,
        name: &str,
        jpeg: &[u8],
    ) -> Result<Index<json::Material>, ExportError> {
        let image =
            *self.images.entry(ContentHash::of(jpeg)).or_insert_with(|| add_image(file, jpeg, ImageFormat::Jpeg));
        let texture = self.texture(file, image, Sampling { wrap: [Wrap::Clamp; 2], pixelated: false });
        let description = describe(file, &Material::default(), vec![Some(json!({ "index": texture }))]);
        self.add_described(file, name, description)
    }

    /// Adds the material of colliders. It is cut out everywhere, so a program that does not know their names draws nothing.
    pub fn add_unseen(&mut self, file: &mut GlbFile) -> Result<Index<json::Material>, ExportError> {
        self.add(
            file,
            &Material { colour: glam::Vec4::ZERO, alpha: Alpha::CutOut(0.5), ..Material::default() },
            "collider",
        )
    }

    fn add_described(
        &mut self,
        file: &mut GlbFile,
        name: &str,
        mut description: Value,
    ) -> Result<Index<json::Material>, ExportError> {
        description["name"] = name.into();
        let text = description.to_string();
        if let Some(known) = self.materials.get(&text) {
            return Ok(*known);
        }
        let material: json::Material = serde_json::from_str(&text).map_err(ExportError::encoding)?;
        let index = file.root.push(json::Material { name: Some(self.free_name(name)), ..material });
        self.materials.insert(text, index);
        Ok(index)
    }

    /// A name that no other material has. Importers such as Godot's take materials of one name for one material.
    fn free_name(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        let mut number = 1;
        while !self.names.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{wanted}_{number}");
        }
        name
    }

    /// How a material refers to the texture in a slot, if that has one.
    fn map(&mut self, file: &mut GlbFile, slot: &TextureSlot) -> Result<Option<Value>, ExportError> {
        let Some(texture) = &slot.image else { return Ok(None) };
        let image = self.image(file, texture)?;
        let mut map =
            json!({ "index": self.texture(file, image, slot.sampling), "texCoord": u8::from(slot.uses_second_uv) });
        if slot.transform != Affine2::IDENTITY {
            let (scale, angle, offset) = scale_angle_offset(slot.transform);
            file.use_extension(TEXTURE_TRANSFORM);
            // The set is repeated, since the `gltf` crate would write a null for it, which the format forbids.
            map["extensions"][TEXTURE_TRANSFORM] =
                json!({ "offset": offset, "rotation": -angle, "scale": scale, "texCoord": map["texCoord"] });
        }
        Ok(Some(map))
    }

    /// A PNG or JPEG goes in as it is. Every reader knows only those two, so anything else becomes a PNG.
    fn image(&mut self, file: &mut GlbFile, texture: &Texture) -> Result<Index<Image>, ExportError> {
        if let Some(known) = self.images.get(&texture.hash()) {
            return Ok(*known);
        }
        let index = match texture.file().map(|bytes| (bytes, image::guess_format(bytes))) {
            Some((bytes, Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)))) => add_image(file, bytes, format),
            _ => {
                let pixels = texture.image().map_err(ExportError::encoding)?;
                add_image(file, &encode_image(pixels, ImageFormat::Png)?, ImageFormat::Png)
            }
        };
        self.images.insert(texture.hash(), index);
        Ok(index)
    }

    fn texture(&mut self, file: &mut GlbFile, source: Index<Image>, sampling: Sampling) -> Index<json::Texture> {
        let sampler = Some(*self.samplers.entry(sampling).or_insert_with(|| file.root.push(sampler(sampling))));
        let texture = json::Texture { source, sampler, name: None, extensions: None, extras: None };
        *self.textures.entry((source, sampling)).or_insert_with(|| file.root.push(texture))
    }
}

/// A material's JSON, with its maps in the order of [`Material::slots`].
fn describe(file: &mut GlbFile, material: &Material, maps: Vec<Option<Value>>) -> Value {
    let [metallic, roughness, occlusion] = unit([material.metallic, material.roughness, material.occlusion_strength]);
    let [strength, normal_scale] = finite([material.emissive.max_element().max(1.0), material.normal_scale]);
    let mut all = json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": unit(material.colour.to_array()),
            "metallicFactor": metallic,
            "roughnessFactor": roughness,
        },
        "emissiveFactor": unit((material.emissive / strength).to_array()),
        "doubleSided": material.double_sided,
    });
    let mut maps = maps.into_iter();
    let mut next_map = || maps.next().flatten();
    if let Some(map) = next_map() {
        all["pbrMetallicRoughness"]["baseColorTexture"] = map;
    }
    if let Some(map) = next_map() {
        all["emissiveTexture"] = map;
    }
    if let Some(map) = next_map() {
        all["pbrMetallicRoughness"]["metallicRoughnessTexture"] = map;
    }
    if let Some(map) = next_map() {
        all["normalTexture"] = map;
        all["normalTexture"]["scale"] = normal_scale.into();
    }
    if let Some(map) = next_map() {
        all["occlusionTexture"] = map;
        all["occlusionTexture"]["strength"] = occlusion.into();
    }
    match material.alpha {
        Alpha::CutOut(cutoff) => {
            all["alphaMode"] = "MASK".into();
            all["alphaCutoff"] = finite([cutoff.max(0.0)])[0].into();
        }
        Alpha::Blend => all["alphaMode"] = "BLEND".into(),
        Alpha::Opaque | Alpha::AsTextureSuggests => {}
    }
    if material.specular < 1.0 && !material.unlit {
        file.use_extension(SPECULAR);
        all["extensions"][SPECULAR] = json!({ "specularFactor": unit([material.specular])[0] });
    }
    // glTF forbids the two together, and the strength of an unlit surface means nothing.
    if material.unlit {
        file.use_extension(UNLIT);
        all["extensions"][UNLIT] = json!({});
    } else if strength > 1.0 {
        file.use_extension(EMISSIVE_STRENGTH);
        all["extensions"][EMISSIVE_STRENGTH] = json!({ "emissiveStrength": strength });
    }
    all
}

/// A transform taken apart, even if it flattens the coordinates, as one for a palette of colours may.
fn scale_angle_offset(transform: Affine2) -> ([f32; 2], f32, [f32; 2]) {
    let [x_axis, y_axis] = [0, 1].map(|column| transform.matrix2.col(column));
    let across = x_axis.try_normalize().or((-y_axis.perp()).try_normalize()).unwrap_or(glam::Vec2::X);
    let scale = [x_axis.dot(across), y_axis.dot(across.perp())];
    (finite(scale), across.to_angle(), finite(transform.translation.to_array()))
}

fn unit<const N: usize>(factors: [f32; N]) -> [f32; N] {
    finite(factors).map(|factor| factor.clamp(0.0, 1.0))
}

fn add_image(file: &mut GlbFile, bytes: &[u8], format: ImageFormat) -> Index<Image> {
    let view = file.add_view(bytes, None);
    file.root.push(Image {
        buffer_view: Some(view),
        mime_type: Some(MimeType(format.to_mime_type().to_owned())),
        uri: None,
        name: None,
        extensions: None,
        extras: None,
    })
}

fn sampler(Sampling { wrap, pixelated }: Sampling) -> Sampler {
    let [wrap_s, wrap_t] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => Valid(WrappingMode::Repeat),
        Wrap::Clamp => Valid(WrappingMode::ClampToEdge),
        Wrap::Mirror => Valid(WrappingMode::MirroredRepeat),
    });
    Sampler {
        wrap_s,
        wrap_t,
        mag_filter: Some(Valid(if pixelated { MagFilter::Nearest } else { MagFilter::Linear })),
        min_filter: Some(Valid(MinFilter::LinearMipmapLinear)),
        ..Default::default()
    }
}
