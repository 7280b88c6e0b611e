//! Writes a model as GLB. glTF is right-handed, so Z is negated.

use glam::{Mat4, Vec3, vec3};
use serde_json::{Value, json};

use crate::model::{Clip, Model, Paint, Part};
use crate::textures::normal_map_name;

const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
const FLIP_Z: Vec3 = vec3(1.0, 1.0, -1.0);
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn add<T: bytemuck::Pod>(&mut self, items: &[T], component: u32, shape: &str) -> usize {
        self.views.push(json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": size_of_val(items) }));
        self.bytes.extend(bytemuck::cast_slice(items));
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.accessors.push(json!({ "bufferView": self.views.len() - 1, "componentType": component, "count": items.len(), "type": shape }));
        self.accessors.len() - 1
    }

    /// Adds an accessor of floats, with the `min` and `max` that glTF requires of positions and keyframe times.
    fn floats<const N: usize>(&mut self, items: impl Iterator<Item = [f32; N]>) -> usize {
        let items: Vec<[f32; N]> = items.collect();
        let shape = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let index = self.add(&items, FLOAT, &shape);
        let bound = |pick: fn(f32, f32) -> f32| {
            json!((0..N).map(|at| items.iter().map(|item| item[at]).reduce(pick)).collect::<Vec<_>>())
        };
        self.accessors[index]["min"] = bound(f32::min);
        self.accessors[index]["max"] = bound(f32::max);
        index
    }

    fn primitive(&mut self, part: &Part, material: usize, is_skinned: bool) -> Value {
        let vertices = || part.vertices.iter();
        let mut attributes = json!({
            "POSITION": self.floats(vertices().map(|vertex| (vertex.position * FLIP_Z).to_array())),
            "NORMAL": self.floats(vertices().map(|vertex| (vertex.normal * FLIP_Z).to_array())),
            "TEXCOORD_0": self.floats(vertices().map(|vertex| vertex.uv.to_array())),
        });
        if is_skinned {
            let joints: Vec<_> = vertices().map(|vertex| [vertex.bone as u16, 0, 0, 0]).collect();
            attributes["JOINTS_0"] = self.add(&joints, UNSIGNED_SHORT, "VEC4").into();
            attributes["WEIGHTS_0"] = self.floats(vertices().map(|_| [1.0, 0.0, 0.0, 0.0])).into();
        }
        let anticlockwise: Vec<u16> =
            part.triangles.iter().flat_map(|&[a, b, c]| [a, c, b].map(|index| index as u16)).collect();
        json!({ "attributes": attributes, "indices": self.add(&anticlockwise, UNSIGNED_SHORT, "SCALAR"), "material": material })
    }

    fn animation(&mut self, clip: &Clip) -> Value {
        let mut samplers = Vec::new();
        let mut channels = Vec::new();
        for (bone, keys) in &clip.tracks {
            let input = self.floats((0..keys.len()).map(|key| [key as f32 / (keys.len() - 1) as f32 * clip.seconds]));
            channels.push(json!({ "sampler": samplers.len(), "target": { "node": bone, "path": "rotation" } }));
            samplers
                .push(json!({ "input": input, "output": self.floats(keys.iter().map(|q| [-q.x, -q.y, q.z, q.w])) }));
        }
        json!({ "name": clip.name, "samplers": samplers, "channels": channels })
    }
}

fn material(paint: &Paint, textures: &mut Vec<String>) -> Value {
    let linear = paint.colour.powf(2.2);
    let mut material = json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": linear.extend(paint.opacity).to_array(),
            "metallicFactor": u8::from(paint.is_metal),
            "roughnessFactor": paint.roughness,
        },
        "emissiveFactor": (paint.glow_colour.unwrap_or(paint.colour).powf(2.2) * paint.glow.min(1.0)).to_array(),
        "alphaMode": if paint.opacity < 1.0 { "BLEND" } else { "OPAQUE" },
        "doubleSided": paint.opacity < 1.0,
    });
    if let Some(name) = paint.texture {
        material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": textures.len() });
        material["normalTexture"] = json!({ "index": textures.len() + 1 });
        textures.extend([name.to_owned(), normal_map_name(name)]);
    }
    if paint.glow > 1.0 {
        material["extensions"][EMISSIVE_STRENGTH] = json!({ "emissiveStrength": paint.glow });
    }
    material
}

/// Removes the fields of a JSON object that are empty lists, which glTF does not allow.
fn without_empty_lists(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| *value != json!([]));
    }
    object
}

pub fn write(model: &Model) -> Vec<u8> {
    let mut buffer = Buffer::default();
    let mut textures = Vec::new();
    let bones = &model.bones;
    let children = |parent| (0..bones.len()).filter(|&bone| bones[bone].parent == parent).collect::<Vec<_>>();
    let joints = bones.iter().enumerate().map(|(index, bone)| {
        let translation = (model.offset_of(bone) * FLIP_Z).to_array();
        without_empty_lists(json!({ "name": bone.name, "translation": translation, "children": children(Some(index)) }))
    });
    let mesh_node = if bones.is_empty() { json!({ "mesh": 0 }) } else { json!({ "mesh": 0, "skin": 0 }) };
    let skin = (!bones.is_empty()).then(|| {
        let matrices =
            buffer.floats(bones.iter().map(|bone| Mat4::from_translation(-bone.pivot * FLIP_Z).to_cols_array()));
        json!({ "joints": Vec::from_iter(0..bones.len()), "inverseBindMatrices": matrices })
    });
    let parts = model.parts.iter().enumerate();
    let roots = [children(None), vec![bones.len()]].concat();
    let document = without_empty_lists(json!({
        "asset": { "version": "2.0" },
        "extensionsUsed": Vec::from_iter(model.parts.iter().any(|(paint, _)| paint.glow > 1.0).then_some(EMISSIVE_STRENGTH)),
        "scene": 0,
        "scenes": [{ "nodes": roots }],
        "nodes": Vec::from_iter(joints.chain([mesh_node])),
        "skins": Vec::from_iter(skin),
        "meshes": [{ "primitives": Vec::from_iter(parts.map(|(index, (_, part))| buffer.primitive(part, index, !bones.is_empty()))) }],
        "animations": Vec::from_iter(model.clips.iter().map(|clip| buffer.animation(clip))),
        "materials": Vec::from_iter(model.parts.iter().map(|(paint, _)| material(paint, &mut textures))),
        "textures": Vec::from_iter((0..textures.len()).map(|index| json!({ "source": index }))),
        "images": Vec::from_iter(textures.iter().map(|name| json!({ "uri": name }))),
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{ "byteLength": buffer.bytes.len() }],
    }));
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let binary = &buffer.bytes;
    let total = 28 + text.len() + buffer.bytes.len();
    [&b"glTF"[..], &word(2), &word(total), &word(text.len()), b"JSON", &text, &word(binary.len()), b"BIN\0", binary]
        .concat()
}
