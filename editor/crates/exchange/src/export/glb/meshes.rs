//! Models as glTF has them: right-handed, with linear colours and front faces that run anticlockwise.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use engine_assets::Model;
use engine_assets::model::{Alpha, Material, Sampling, TextureSlot, Vertex, Wrap, to_linear};
use engine_assets::texture::Texture;
use glam::Vec3;
use gltf::json::extensions::material::{Material as MaterialExtensions, Unlit};
use gltf::json::image::MimeType;
use gltf::json::material::{
    AlphaCutoff, AlphaMode, EmissiveFactor, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor,
};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::texture::{Info, MagFilter, MinFilter, Sampler, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Accessor, Image, Index, Mesh};
use image::ImageFormat;

use super::file::GlbFile;
use crate::export::ExportError;
use crate::export::encoding::encode_image;

const UNLIT: &str = "KHR_materials_unlit";

/// Adds models to a file, with each image once.
#[derive(Default)]
pub struct MeshWriter {
    images: HashMap<*const Texture, Index<Image>>,
    /// The names that are taken, in lower case since importers may make files of them.
    material_names: HashSet<String>,
}

impl MeshWriter {
    /// Adds a model as a mesh. `None` if it has no triangles. `baked_jpeg` takes the place of every base colour
    /// texture.
    pub fn add_mesh(
        &mut self,
        file: &mut GlbFile,
        name: &str,
        model: &Model,
        baked_jpeg: Option<&[u8]>,
    ) -> Result<Option<Index<Mesh>>, ExportError> {
        let parts: Vec<_> = model.parts.iter().filter(|part| !part.indices.is_empty()).collect();
        if parts.is_empty() {
            return Ok(None);
        }
        let has_texture =
            |material: &Material| material.texture.image.is_some() || material.emissive_texture.image.is_some();
        let is_textured = baked_jpeg.is_some() || parts.iter().any(|part| has_texture(&part.material));
        let attributes = add_attributes(file, &model.vertices, is_textured);
        let mut primitives = Vec::new();
        for part in parts {
            let (triangles, _) = model.indices[part.indices.start as usize..part.indices.end as usize].as_chunks();
            let reversed: Vec<_> = triangles.iter().flat_map(|&[a, b, c]| [a, c, b]).collect();
            primitives.push(Primitive {
                attributes: attributes.clone(),
                indices: Some(file.add_indices(&reversed)),
                material: Some(self.add_material(file, name, &part.material, baked_jpeg)?),
                mode: Valid(Mode::Triangles),
                targets: None,
                extensions: None,
                extras: Default::default(),
            });
        }
        let name = Some(name.to_owned());
        Ok(Some(file.root.push(Mesh { name, primitives, weights: None, extensions: None, extras: Default::default() })))
    }

    fn add_material(
        &mut self,
        file: &mut GlbFile,
        model_name: &str,
        material: &Material,
        baked_jpeg: Option<&[u8]>,
    ) -> Result<Index<json::Material>, ExportError> {
        let base_color_texture = match baked_jpeg {
            Some(bytes) => {
                let image = add_image(file, bytes, ImageFormat::Jpeg);
                Some(add_texture(file, image, Sampling { wrap: [Wrap::Clamp; 2], pixelated: false }))
            }
            None => self.add_slot(file, &material.texture, material.sampling)?,
        };
        let emissive_texture = self.add_slot(file, &material.emissive_texture, material.sampling)?;
        let (alpha_mode, alpha_cutoff) = match material.alpha {
            Alpha::CutOut(cutoff) => (AlphaMode::Mask, Some(AlphaCutoff(cutoff.max(0.0)))),
            Alpha::Blend => (AlphaMode::Blend, None),
            Alpha::Opaque | Alpha::AsTextureSuggests => (AlphaMode::Opaque, None),
        };
        let mut extensions = None;
        if material.unlit {
            extensions = Some(MaterialExtensions { unlit: Some(Unlit {}), ..Default::default() });
            file.root.extensions_used = vec![UNLIT.to_owned()];
        }
        Ok(file.root.push(json::Material {
            name: Some(self.free_material_name(model_name)),
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_factor: PbrBaseColorFactor(colour_factor(material.colour.to_array())),
                base_color_texture,
                metallic_factor: StrengthFactor(0.0),
                roughness_factor: StrengthFactor(1.0),
                ..Default::default()
            },
            emissive_factor: EmissiveFactor(colour_factor(material.emissive.to_array())),
            emissive_texture,
            alpha_mode: Valid(alpha_mode),
            alpha_cutoff,
            double_sided: material.double_sided,
            extensions,
            ..Default::default()
        }))
    }

    /// A name that no other material has. Importers such as Godot's take materials of one name for one material.
    fn free_material_name(&mut self, model_name: &str) -> String {
        let mut name = model_name.to_owned();
        let mut number = 1;
        while !self.material_names.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{model_name}_{number}");
        }
        name
    }

    /// Adds the texture of a material's slot, if it has one.
    fn add_slot(
        &mut self,
        file: &mut GlbFile,
        slot: &TextureSlot,
        sampling: Sampling,
    ) -> Result<Option<Info>, ExportError> {
        let Some(texture) = &slot.image else { return Ok(None) };
        let image = match self.images.get(&Arc::as_ptr(texture)) {
            Some(known) => *known,
            None => add_image(file, &encode_image(texture.levels[0].clone(), ImageFormat::Png)?, ImageFormat::Png),
        };
        self.images.insert(Arc::as_ptr(texture), image);
        Ok(Some(add_texture(file, image, sampling)))
    }
}

fn add_attributes(
    file: &mut GlbFile,
    vertices: &[Vertex],
    is_textured: bool,
) -> BTreeMap<Checked<Semantic>, Index<Accessor>> {
    let right_handed = |vector: Vec3| finite([vector.x, vector.y, -vector.z]);
    let positions = file.add_attribute(vertices.iter().map(|vertex| right_handed(vertex.position)));
    let normals = file.add_attribute(vertices.iter().map(|vertex| right_handed(vertex.normal.normalize_or(Vec3::Y))));
    let mut attributes = BTreeMap::from([(Valid(Semantic::Positions), positions), (Valid(Semantic::Normals), normals)]);
    if is_textured {
        let coordinates = file.add_attribute(vertices.iter().map(|vertex| finite(vertex.uv.to_array())));
        attributes.insert(Valid(Semantic::TexCoords(0)), coordinates);
    }
    if vertices.iter().any(|vertex| vertex.colour != [255; 4]) {
        attributes.insert(Valid(Semantic::Colors(0)), file.add_attribute(vertices.iter().map(linear_colour)));
    }
    attributes
}

fn linear_colour(vertex: &Vertex) -> [f32; 4] {
    let [red, green, blue, alpha] = vertex.colour.map(|byte| f32::from(byte) / 255.0);
    [to_linear(red), to_linear(green), to_linear(blue), alpha].map(|channel| channel.min(1.0))
}

/// The values with 0 for each that is infinite or not a number, which glTF forbids.
fn finite<const N: usize>(values: [f32; N]) -> [f32; N] {
    values.map(|value| if value.is_finite() { value } else { 0.0 })
}

fn colour_factor<const N: usize>(channels: [f32; N]) -> [f32; N] {
    finite(channels).map(|channel| channel.clamp(0.0, 1.0))
}

fn add_image(file: &mut GlbFile, bytes: &[u8], format: ImageFormat) -> Index<Image> {
    let view = file.add_view(bytes, None);
    file.root.push(Image {
        buffer_view: Some(view),
        mime_type: Some(MimeType(format.to_mime_type().to_owned())),
        uri: None,
        name: None,
        extensions: None,
        extras: Default::default(),
    })
}

fn add_texture(file: &mut GlbFile, source: Index<Image>, Sampling { wrap, pixelated }: Sampling) -> Info {
    let [wrap_s, wrap_t] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => Valid(WrappingMode::Repeat),
        Wrap::Clamp => Valid(WrappingMode::ClampToEdge),
        Wrap::Mirror => Valid(WrappingMode::MirroredRepeat),
    });
    let sampler = file.root.push(Sampler {
        wrap_s,
        wrap_t,
        mag_filter: Some(Valid(if pixelated { MagFilter::Nearest } else { MagFilter::Linear })),
        min_filter: Some(Valid(MinFilter::LinearMipmapLinear)),
        ..Default::default()
    });
    let texture =
        json::Texture { source, sampler: Some(sampler), name: None, extensions: None, extras: Default::default() };
    Info { index: file.root.push(texture), tex_coord: 0, extensions: None, extras: Default::default() }
}
