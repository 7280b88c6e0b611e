//! Writes small glTF models of boxes.

use base64::Engine;
use image::{ImageFormat, RgbaImage};
use serde_json::{Value, json};

/// A model in the making. `document` is its JSON, which a test may change as it likes.
pub struct Gltf {
    pub document: Value,
    buffer: Vec<u8>,
}

impl Default for Gltf {
    fn default() -> Self {
        Self { document: json!({"asset": {"version": "2.0"}}), buffer: Vec::new() }
    }
}

/// The corners of the twelve triangles of a box.
pub fn box_corners(min: [f32; 3], max: [f32; 3]) -> Vec<[f32; 3]> {
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let corner = |bits: usize| [0, 1, 2].map(|axis| if bits >> axis & 1 == 0 { min[axis] } else { max[axis] });
    faces.iter().flat_map(|face| [0, 1, 2, 0, 2, 3].map(|index| corner(face[index]))).collect()
}

/// A PNG of one colour.
pub fn plain_png(side: u32, colour: [u8; 4]) -> Vec<u8> {
    crate::encoded(RgbaImage::from_pixel(side, side, colour.into()), ImageFormat::Png)
}

impl Gltf {
    /// A model with a node for each name, whose box is so wide and high, and stands on the origin.
    pub fn of_boxes(boxes: &[(&str, f32, f32)]) -> Self {
        let mut model = Self::default();
        for &(name, width, height) in boxes {
            model.node(name, &box_corners([-width / 2.0, 0.0, -width / 2.0], [width / 2.0, height, width / 2.0]));
        }
        model
    }

    /// Adds an entry to one of the document's lists, and gives its index.
    pub fn push(&mut self, list: &str, entry: Value) -> usize {
        if self.document[list].is_null() {
            self.document[list] = json!([]);
        }
        let entries = self.document[list].as_array_mut().unwrap();
        entries.push(entry);
        entries.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<const N: usize>(&mut self, rows: &[[f32; N]]) -> usize {
        let view = self.view(&rows.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>());
        let shape = if N == 1 { "SCALAR".to_owned() } else { format!("VEC{N}") };
        self.push("accessors", json!({"bufferView": view, "componentType": 5126, "count": rows.len(), "type": shape}))
    }

    /// Embeds an image, and gives what a material refers to it with.
    pub fn texture(&mut self, image: &[u8]) -> Value {
        let view = self.view(image);
        let source = self.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
        json!({"index": self.push("textures", json!({"source": source}))})
    }

    /// Adds a node with a mesh of its own, and gives the index of both.
    pub fn node(&mut self, name: &str, corners: &[[f32; 3]]) -> usize {
        let attributes =
            json!({"POSITION": self.accessor(corners), "TEXCOORD_0": self.accessor(&vec![[0.25; 2]; corners.len()])});
        let mesh = self.push("meshes", json!({"primitives": [{"attributes": attributes}]}));
        self.push("nodes", json!({"name": name, "mesh": mesh}))
    }

    /// Adds a joint, and binds to it all of each box so far. Gives its node.
    pub fn skin(&mut self, joint_name: &str) -> usize {
        let joint = self.push("nodes", json!({"name": joint_name}));
        let skin = self.push("skins", json!({"joints": [joint]}));
        let corners = box_corners([0.0; 3], [1.0; 3]).len();
        let weights = self.accessor(&vec![[1.0, 0.0, 0.0, 0.0]; corners]);
        let zeros = self.view(&vec![0; corners * 4]);
        let joints = self
            .push("accessors", json!({"bufferView": zeros, "componentType": 5121, "count": corners, "type": "VEC4"}));
        for mesh in 0..joint {
            self.document["nodes"][mesh]["skin"] = json!(skin);
            self.primitive(mesh)["attributes"]["JOINTS_0"] = json!(joints);
            self.primitive(mesh)["attributes"]["WEIGHTS_0"] = json!(weights);
        }
        joint
    }

    /// The one primitive of a mesh.
    pub fn primitive(&mut self, mesh: usize) -> &mut Value {
        &mut self.document["meshes"][mesh]["primitives"][0]
    }

    pub fn set_material(&mut self, mesh: usize, material: Value) {
        self.primitive(mesh)["material"] = self.push("materials", material).into();
    }

    /// Gives a mesh a colour that no light changes.
    pub fn paint(&mut self, mesh: usize, colour: [f32; 4]) {
        let unlit = json!({"KHR_materials_unlit": {}});
        self.set_material(mesh, json!({"pbrMetallicRoughness": {"baseColorFactor": colour}, "extensions": unlit}));
    }

    /// Adds a clip of one second, in which one property of a node goes from one value to another.
    pub fn clip<const N: usize>(&mut self, name: &str, node: usize, path: &str, values: [[f32; N]; 2]) {
        let sampler = json!({"input": self.accessor(&[[0.0], [1.0]]), "output": self.accessor(&values)});
        let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
        self.push("animations", json!({"name": name, "samplers": [sampler], "channels": [channel]}));
    }

    /// The text of a `.gltf` that needs no other file.
    pub fn text(&self) -> String {
        let mut document = self.document.clone();
        let data = base64::engine::general_purpose::STANDARD.encode(&self.buffer);
        document["buffers"] = json!([{"byteLength": self.buffer.len(), "uri": format!("data:;base64,{data}")}]);
        document.to_string()
    }
}
