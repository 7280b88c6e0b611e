//! Animated models. Their meshes are shared, but each object needs nodes and skins of its own for its clips to move.

use std::collections::HashMap;

use engine_assets::Model;
use engine_assets::conventions::unmarked;
use engine_assets::model::{NodeMesh, Tangent, Vertex};
use engine_assets::rig::{Influence, Joint, Morph, decompose};
use glam::{Mat3, Mat4, Vec3};
use gltf::json::scene::UnitQuaternion;
use gltf::json::{self, Accessor, Index, Node, Skin};
use serde_json::json;

use super::file::{GlbFile, finite};
use super::meshes::{Geometry, GeometryPart, mesh, right_handed, uv_sets_of};
use crate::export::ExportError;

/// The nodes and skins of a model, with indices that count from its first node, which is its root.
pub struct Skeleton {
    nodes: Vec<Node>,
    /// The node that has each skin, that skin's joints, and their inverse bind matrices.
    skins: Vec<(usize, Vec<usize>, Index<Accessor>)>,
    /// The index here of each of the rig's nodes that any vertex depends on.
    index_of_rig_node: HashMap<usize, usize>,
    /// Whether some node had a shear, which is lost.
    pub had_shear: bool,
}

impl Skeleton {
    /// Adds a model's meshes to the file. `materials` has that of each part, and `suffix` goes after each mesh's name.
    pub fn new(
        file: &mut GlbFile,
        model: &Model,
        materials: &[Index<json::Material>],
        suffix: &str,
    ) -> Result<Self, ExportError> {
        let mut skeleton =
            Self { nodes: Vec::new(), skins: Vec::new(), index_of_rig_node: HashMap::new(), had_shear: false };
        skeleton.push("model", None, model.rig.root);
        for meshes in model.contents.meshes.chunk_by(|left, right| left.node == right.node) {
            let mut node = skeleton.node_for(model, meshes[0].node);
            if skeleton.nodes[node].mesh.is_some() {
                node = skeleton.push("mesh", Some(node), Mat4::IDENTITY);
            }
            let mut builder = GeometryBuilder::new(model, meshes);
            for mesh in meshes {
                builder.add(mesh, materials);
            }
            if builder.is_skinned {
                skeleton.add_skin(file, model, node, &builder.joints);
            }
            let name = format!("{}{suffix}", skeleton.nodes[node].name.as_deref().unwrap_or("mesh"));
            let mut mesh = mesh(name, builder.geometry.write(file));
            if !builder.morphs.is_empty() {
                let morphs = || builder.morphs.iter().map(|morph| &model.rig.morphs[*morph]);
                // Blender cannot import a target whose name is empty.
                let name_of = |morph: &Morph| {
                    if morph.name.is_empty() { format!("target {}", morph.target) } else { morph.name.clone() }
                };
                let names: Vec<_> = morphs().map(name_of).collect();
                mesh.weights = Some(morphs().map(|morph| morph.rest_weight).collect());
                let extras = serde_json::value::to_raw_value(&json!({ "targetNames": names }));
                mesh.extras = Some(extras.map_err(ExportError::encoding)?);
            }
            skeleton.nodes[node].mesh = Some(file.root.push(mesh));
        }
        Ok(skeleton)
    }

    /// The index of one of the rig's nodes, if it is among these.
    pub fn index_of(&self, rig_node: usize) -> Option<usize> {
        self.index_of_rig_node.get(&rig_node).copied()
    }

    pub fn has_mesh_at(&self, node: usize) -> bool {
        self.nodes[node].mesh.is_some()
    }

    /// Adds a copy of the nodes and skins for one object, and gives the index of its root.
    pub fn instantiate(&self, file: &mut GlbFile) -> Result<Index<Node>, ExportError> {
        let first = file.next_node();
        let placed = |node: usize| Index::new(first + node as u32);
        let mut nodes = self.nodes.clone();
        for (node, joints, matrices) in &self.skins {
            nodes[*node].skin = Some(file.root.push(Skin {
                joints: joints.iter().copied().map(placed).collect(),
                inverse_bind_matrices: Some(*matrices),
                skeleton: None,
                name: None,
                extensions: None,
                extras: None,
            }));
        }
        for mut node in nodes {
            for child in node.children.iter_mut().flatten() {
                *child = placed(child.value());
            }
            file.add_node(&node)?;
        }
        Ok(placed(0))
    }

    /// The index of one of the rig's nodes, which is added with those above it. `None` is the root.
    fn node_for(&mut self, model: &Model, rig_node: Option<usize>) -> usize {
        let Some(rig_node) = rig_node else { return 0 };
        if let Some(known) = self.index_of(rig_node) {
            return known;
        }
        let source = &model.rig.nodes[rig_node];
        let parent = self.node_for(model, source.parent);
        let index = self.push(&source.name, Some(parent), source.rest);
        self.index_of_rig_node.insert(rig_node, index);
        index
    }

    fn push(&mut self, name: &str, parent: Option<usize>, matrix: Mat4) -> usize {
        let (scale, rotation, position) = decompose(&matrix);
        let tolerance = 1e-3 * scale.abs().max_element();
        self.had_shear |=
            !Mat4::from_scale_rotation_translation(scale, rotation, position).abs_diff_eq(matrix, tolerance);
        let index = self.nodes.len();
        self.nodes.push(Node {
            name: (!name.is_empty()).then(|| unmarked(name)),
            translation: Some(finite(right_handed(position))),
            rotation: Some(UnitQuaternion([-rotation.x, -rotation.y, rotation.z, rotation.w])),
            scale: Some(finite(scale.to_array())),
            ..Node::default()
        });
        if let Some(parent) = parent {
            self.nodes[parent].children.get_or_insert_default().push(Index::new(index as u32));
        }
        index
    }

    fn add_skin(&mut self, file: &mut GlbFile, model: &Model, node: usize, joints: &[&Joint]) {
        let mut nodes = Vec::new();
        for joint in joints {
            let own = self.node_for(model, joint.node);
            // A skin may list a node only once, and a child that never moves serves as well.
            nodes.push(if nodes.contains(&own) { self.push("joint", Some(own), Mat4::IDENTITY) } else { own });
        }
        let flip = Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0));
        let affine = |matrix: Mat4| Mat4::from(glam::Affine3A::from_mat4(flip * matrix * flip)).to_cols_array();
        let matrices = file.add_floats(joints.iter().map(|joint| affine(joint.inverse_bind)), None);
        self.skins.push((node, nodes, matrices));
    }
}

/// Gathers the meshes of one node. A rigid mesh goes into its node's space, and a skinned one stays in its bind pose.
struct GeometryBuilder<'a> {
    model: &'a Model,
    geometry: Geometry,
    is_skinned: bool,
    /// The joints that its vertices follow.
    joints: Vec<&'a Joint>,
    /// The index in `joints` of each of the rig's that has been met.
    joint_indices: HashMap<u32, u16>,
    /// The rig's morph targets that are this node's.
    morphs: Vec<usize>,
}

impl<'a> GeometryBuilder<'a> {
    fn new(model: &'a Model, meshes: &[NodeMesh]) -> Self {
        let morphs = &model.rig.morphs;
        let morphs: Vec<_> = (0..morphs.len()).filter(|morph| Some(morphs[*morph].node) == meshes[0].node).collect();
        Self {
            model,
            geometry: Geometry { targets: vec![Vec::new(); morphs.len()], ..Geometry::default() },
            is_skinned: meshes.iter().any(|mesh| mesh.joints.len() > 1),
            joints: Vec::new(),
            joint_indices: HashMap::new(),
            morphs,
        }
    }

    fn add(&mut self, mesh: &NodeMesh, materials: &[Index<json::Material>]) {
        let model = self.model;
        let matrix =
            if self.is_skinned { Mat4::IDENTITY } else { model.rig.joints[mesh.joints.start as usize].inverse_bind };
        let first = self.geometry.vertices.len() as u32;
        for index in mesh.vertices.clone() {
            self.add_vertex(index as usize, matrix);
        }
        // A reader turns the faces of a mirrored node over, as ours did on the way in.
        let order = if matrix.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        for (part, run) in &mesh.runs {
            let (triangles, _) = model.indices[run.start as usize..run.end as usize].as_chunks::<3>();
            let moved = |corners: &[u32; 3]| order.map(|corner| corners[corner] - mesh.vertices.start + first);
            self.geometry.parts.push(GeometryPart {
                triangles: triangles.iter().map(moved).collect(),
                material: materials[*part],
                uv_sets: uv_sets_of(&model.parts[*part].material),
            });
        }
    }

    fn add_vertex(&mut self, index: usize, matrix: Mat4) {
        let rig = &self.model.rig;
        let vertex = self.model.vertices[index];
        let binding = &rig.bindings[index];
        let linear = Mat3::from_mat4(matrix);
        let normal_matrix = linear.inverse().transpose();
        let mut position = matrix.transform_point3(vertex.position + binding.position_offset);
        let (mut normal, normal_length) =
            (normal_matrix * (vertex.normal + binding.normal_offset)).normalize_and_length();
        for (morph, target) in self.morphs.iter().zip(&mut self.geometry.targets) {
            let own = rig.morph_offsets_of(binding).iter().find(|offset| offset.morph as usize == *morph);
            let offsets = own.map_or((Vec3::ZERO, Vec3::ZERO), |own| {
                (linear * own.position, normal_matrix * own.normal / normal_length)
            });
            // The vertex has the weights of rest in it, and a reader will add them again.
            position -= offsets.0 * rig.morphs[*morph].rest_weight;
            normal -= offsets.1 * rig.morphs[*morph].rest_weight;
            target.push(offsets);
        }
        let turned = |(direction, sign): (Vec3, f32)| Tangent::new(linear * direction, sign * linear.determinant());
        let tangent = vertex.tangent.get().map(turned).unwrap_or_default();
        self.geometry.vertices.push(Vertex { position, normal, tangent, ..vertex });
        if self.is_skinned {
            let influence = self.influence(binding.influence);
            self.geometry.influences.push(influence);
        }
    }

    /// An influence in this skin's terms. glTF wants each joint once, and joint 0 where there is no weight.
    fn influence(&mut self, Influence { joints, weights }: Influence) -> ([u16; 4], [f32; 4]) {
        let mut own = ([0; 4], [0.0; 4]);
        let mut count = 0;
        for (joint, weight) in joints.into_iter().zip(weights).filter(|(_, weight)| *weight > 0.0) {
            let joint = self.index_of_joint(joint);
            let slot = own.0[..count].iter().position(|known| *known == joint).unwrap_or(count);
            count = count.max(slot + 1);
            own.0[slot] = joint;
            own.1[slot] += weight;
        }
        own
    }

    fn index_of_joint(&mut self, rig_joint: u32) -> u16 {
        let joint = &self.model.rig.joints[rig_joint as usize];
        *self.joint_indices.entry(rig_joint).or_insert_with(|| {
            let is_same = |known: &&Joint| known.node == joint.node && known.inverse_bind == joint.inverse_bind;
            let index = self.joints.iter().position(is_same).unwrap_or(self.joints.len());
            if index == self.joints.len() {
                self.joints.push(joint);
            }
            index as u16
        })
    }
}
