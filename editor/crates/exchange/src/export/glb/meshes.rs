//! Models as glTF has them: right-handed, with linear colours and front faces that run anticlockwise.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use engine_assets::Model;
use engine_assets::model::{Alpha, Material, Sampling, TextureSlot, Vertex, Wrap, to_linear};
use engine_assets::texture::Texture;
use glam::Vec3;
use image::ImageFormat;
use serde_json::{Value, json};

use super::file::{GlbFile, prune};
use crate::export::encoded;

pub const UNLIT: &str = "KHR_materials_unlit";

// The numbers that glTF has from OpenGL.
const REPEAT: u32 = 10497;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;
const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;

#[derive(Default)]
pub struct Meshes {
    images: HashMap<*const Texture, usize>,
    /// In lower case, since importers may make files of them.
    material_names: HashSet<String>,
    pub has_unlit: bool,
}

impl Meshes {
    /// `None` if it has no triangles. `baked` is a JPEG that takes the place of every texture.
    pub fn add(
        &mut self,
        file: &mut GlbFile,
        name: &str,
        model: &Model,
        baked: Option<&[u8]>,
    ) -> Result<Option<usize>> {
        let parts: Vec<_> = model.parts.iter().filter(|part| !part.indices.is_empty()).collect();
        if parts.is_empty() {
            return Ok(None);
        }
        let (vertices, flipped) = (&model.vertices, |it: Vec3| finite((it * Vec3::new(1.0, 1.0, -1.0)).to_array()));
        let is_textured = baked.is_some()
            || parts.iter().any(|it| it.material.texture.image.is_some() || it.material.glow_texture.image.is_some());
        let colour = |it: &Vertex| {
            let [red, green, blue, alpha] = it.colour.map(|byte| f32::from(byte) / 255.0);
            [to_linear(red), to_linear(green), to_linear(blue), alpha].map(|it| it.min(1.0))
        };
        let mut attributes = json!({
            "POSITION": file.floats(&vertices.iter().map(|it| flipped(it.position)).collect::<Vec<_>>()),
            "NORMAL": file.floats(&vertices.iter().map(|it| flipped(it.normal.normalize_or(Vec3::Y))).collect::<Vec<_>>()),
            "TEXCOORD_0": is_textured.then(|| file.floats(&vertices.iter().map(|it| finite(it.uv.to_array())).collect::<Vec<_>>())),
            "COLOR_0": vertices.iter().any(|it| it.colour != [255; 4]).then(|| file.floats(&vertices.iter().map(colour).collect::<Vec<_>>())),
        });
        prune(&mut attributes);
        let mut primitives = Vec::new();
        for part in parts {
            let triangles = model.indices[part.indices.start as usize..part.indices.end as usize].as_chunks().0;
            let indices = file.indices(&triangles.iter().flat_map(|&[a, b, c]| [a, c, b]).collect::<Vec<_>>());
            let material = self.material(file, name, &part.material, baked)?;
            primitives.push(json!({"attributes": attributes, "indices": indices, "material": material}));
        }
        Ok(Some(file.add("meshes", json!({"name": name, "primitives": primitives}))))
    }

    fn material(&mut self, file: &mut GlbFile, name: &str, material: &Material, baked: Option<&[u8]>) -> Result<usize> {
        let base = match baked {
            Some(bytes) => {
                let image = image(file, bytes, "image/jpeg");
                texture(file, image, Sampling { wrap: [Wrap::Clamp; 2], pixelated: false })
            }
            None => self.slot(file, &material.texture, material.sampling)?,
        };
        let (mode, cutoff) = match material.alpha {
            Alpha::CutOut(cutoff) => ("MASK", Some(cutoff.max(0.0))),
            Alpha::Blend => ("BLEND", None),
            _ => ("OPAQUE", None),
        };
        self.has_unlit |= material.unlit;
        let entry = json!({
            "name": self.material_name(name),
            "pbrMetallicRoughness": {
                "baseColorFactor": finite(material.colour.to_array()).map(|it| it.clamp(0.0, 1.0)),
                "baseColorTexture": base, "metallicFactor": 0, "roughnessFactor": 1,
            },
            "emissiveFactor": finite(material.glow.to_array()).map(|it| it.clamp(0.0, 1.0)),
            "emissiveTexture": self.slot(file, &material.glow_texture, material.sampling)?,
            "alphaMode": mode, "alphaCutoff": cutoff, "doubleSided": material.double_sided,
            "extensions": material.unlit.then(|| json!({UNLIT: {}})),
        });
        Ok(file.add("materials", entry))
    }

    /// Importers such as Godot's take materials of one name for one material.
    fn material_name(&mut self, model: &str) -> String {
        let mut name = model.to_owned();
        for number in 2.. {
            if self.material_names.insert(name.to_lowercase()) {
                break;
            }
            name = format!("{model}_{number}");
        }
        name
    }

    fn slot(&mut self, file: &mut GlbFile, slot: &TextureSlot, sampling: Sampling) -> Result<Value> {
        let Some(own) = &slot.image else { return Ok(Value::Null) };
        let image = match self.images.get(&Arc::as_ptr(own)) {
            Some(known) => *known,
            None => image(file, &encoded(own.levels[0].clone(), ImageFormat::Png)?, "image/png"),
        };
        self.images.insert(Arc::as_ptr(own), image);
        Ok(texture(file, image, sampling))
    }
}

fn finite<const N: usize>(values: [f32; N]) -> [f32; N] {
    values.map(|it| if it.is_finite() { it } else { 0.0 })
}

fn image(file: &mut GlbFile, bytes: &[u8], kind: &str) -> usize {
    let view = file.view(bytes, None);
    file.add("images", json!({"bufferView": view, "mimeType": kind}))
}

fn texture(file: &mut GlbFile, image: usize, Sampling { wrap, pixelated }: Sampling) -> Value {
    let [across, down] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => REPEAT,
        Wrap::Clamp => CLAMP_TO_EDGE,
        Wrap::Mirror => MIRRORED_REPEAT,
    });
    let filter = if pixelated { NEAREST } else { LINEAR };
    let sampler = json!({"wrapS": across, "wrapT": down, "magFilter": filter, "minFilter": LINEAR_MIPMAP_LINEAR});
    let sampler = file.add("samplers", sampler);
    json!({"index": file.add("textures", json!({"source": image, "sampler": sampler}))})
}
