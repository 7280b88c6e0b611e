//! A GLB while it is being filled: the glTF document, its nodes and its one buffer.

use gltf::binary::{Glb, Header};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::buffer::{Target, View};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Buffer, Index, Node, Root, Scene};
use serde::Serialize;
use serde_json::json;

use crate::export::ExportError;

#[derive(Default)]
pub struct GlbFile {
    /// All of the document but its nodes.
    pub root: Root,
    /// The nodes as JSON text with commas between them. See [`super::nodes`] for why they are not in `root`.
    nodes: Vec<u8>,
    node_count: u32,
    buffer: Vec<u8>,
}

impl GlbFile {
    pub fn add_node(&mut self, node: &impl Serialize) -> Result<Index<Node>, ExportError> {
        if self.node_count > 0 {
            self.nodes.push(b',');
        }
        serde_json::to_writer(&mut self.nodes, node).map_err(ExportError::encoding)?;
        self.node_count += 1;
        Ok(Index::new(self.node_count - 1))
    }

    /// The index that the next node will get.
    pub fn next_node(&self) -> u32 {
        self.node_count
    }

    pub fn use_extension(&mut self, name: &str) {
        if !self.root.extensions_used.iter().any(|used| used == name) {
            self.root.extensions_used.push(name.to_owned());
        }
    }

    /// Appends bytes to the buffer, which stays aligned to four.
    pub fn add_view(&mut self, bytes: &[u8], target: Option<Target>) -> Index<View> {
        let offset = self.buffer.len();
        self.buffer.extend_from_slice(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.root.push(View {
            buffer: Index::new(0),
            byte_offset: Some(offset.into()),
            byte_length: bytes.len().into(),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: Default::default(),
        })
    }

    /// Adds a vertex attribute of 2, 3 or 4 floats.
    pub fn add_attribute<const N: usize>(&mut self, values: impl Iterator<Item = [f32; N]>) -> Index<Accessor> {
        self.add_floats(values, Some(Target::ArrayBuffer))
    }

    /// Adds numbers, vectors or matrices. What is infinite or not a number becomes 0, since glTF forbids it.
    pub fn add_floats<const N: usize>(
        &mut self,
        values: impl Iterator<Item = [f32; N]>,
        target: Option<Target>,
    ) -> Index<Accessor> {
        let values: Vec<_> = values.map(finite).collect();
        let bytes: Vec<_> = values.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
        let view = self.add_view(&bytes, target);
        let extreme = |pick: fn(f32, f32) -> f32| {
            json!((0..N).map(|axis| values.iter().map(|value| value[axis]).reduce(pick)).collect::<Vec<_>>())
        };
        let element =
            const { if N == 16 { Type::Mat4 } else { [Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4][N - 1] } };
        self.root.push(Accessor {
            min: Some(extreme(f32::min)),
            max: Some(extreme(f32::max)),
            ..accessor(view, values.len(), ComponentType::F32, element)
        })
    }

    pub fn add_joints(&mut self, joints: &[[u16; 4]]) -> Index<Accessor> {
        let bytes: Vec<_> = joints.as_flattened().iter().flat_map(|joint| joint.to_le_bytes()).collect();
        let view = self.add_view(&bytes, Some(Target::ArrayBuffer));
        self.root.push(accessor(view, joints.len(), ComponentType::U16, Type::Vec4))
    }

    pub fn add_indices(&mut self, indices: &[u32]) -> Index<Accessor> {
        let bytes: Vec<_> = indices.iter().flat_map(|index| index.to_le_bytes()).collect();
        let view = self.add_view(&bytes, Some(Target::ElementArrayBuffer));
        self.root.push(accessor(view, indices.len(), ComponentType::U32, Type::Scalar))
    }

    /// The bytes of the file, with one scene that has these nodes at its top.
    pub fn finish(self, top_nodes: Vec<Index<Node>>) -> Result<Vec<u8>, ExportError> {
        let Self { mut root, nodes, buffer, .. } = self;
        root.asset.generator = Some(concat!("map-editor ", env!("CARGO_PKG_VERSION")).to_owned());
        let scene = Scene { nodes: top_nodes, name: None, extensions: None, extras: Default::default() };
        root.scene = Some(root.push(scene));
        let has_buffer = !buffer.is_empty();
        if has_buffer {
            let byte_length = buffer.len().into();
            root.push(Buffer { byte_length, uri: None, name: None, extensions: None, extras: Default::default() });
        }
        // The nodes become the last key of the document, in front of its closing brace.
        let mut json = root.to_vec().map_err(ExportError::encoding)?;
        json.pop();
        json.extend(b",\"nodes\":[");
        json.extend(nodes);
        json.extend(b"]}");

        // The writer works the length out for itself, and would cut one that is too large to 32 bits.
        let header = Header { magic: *b"glTF", version: 2, length: 0 };
        let glb = Glb { header, json: json.into(), bin: has_buffer.then(|| buffer.into()) };
        let bytes = glb.to_vec().map_err(ExportError::encoding)?;
        if u32::try_from(bytes.len()).is_err() {
            return Err(ExportError::GlbTooLarge);
        }
        Ok(bytes)
    }
}

pub fn finite<const N: usize>(values: [f32; N]) -> [f32; N] {
    values.map(|value| if value.is_finite() { value } else { 0.0 })
}

fn accessor(view: Index<View>, count: usize, component: ComponentType, element: Type) -> Accessor {
    Accessor {
        buffer_view: Some(view),
        byte_offset: None,
        count: count.into(),
        component_type: Valid(GenericComponentType(component)),
        type_: Valid(element),
        min: None,
        max: None,
        normalized: false,
        sparse: None,
        name: None,
        extensions: None,
        extras: Default::default(),
    }
}
