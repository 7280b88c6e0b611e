//! The tree of nodes, and the meshes and skins that they place.

use glam::{Mat4, Vec3, Vec4};
use gltf::json::mesh::Mode;
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Accessor, Index};
use serde::Deserialize;

use super::document::Document;
use super::error::GltfError;
use super::{animation, extensions, lights, material, mesh};
use crate::builder::{ModelBuilder, NEAR_ZERO_SCALE, Placing, RestPose, SkinJoint, SourceMesh};
use crate::formats::format::Surroundings;
use crate::formats::handedness::to_map_space;
use crate::limits::{MAX_INSTANCES, MAX_NESTING};
use crate::model::Model;
use crate::rig::{Node, unit_rotation};

#[derive(Deserialize)]
struct Instancing {
    attributes: InstanceAttributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
struct InstanceAttributes {
    translation: Option<Index<Accessor>>,
    rotation: Option<Index<Accessor>>,
    scale: Option<Index<Accessor>>,
}

#[derive(Deserialize)]
struct Visibility {
    visible: Option<bool>,
}

/// Reads a whole file.
pub fn read(bytes: &[u8], surroundings: Surroundings<'_>) -> Result<Model, GltfError> {
    let document = Document::open(bytes, surroundings.read)?;
    let tree = Tree::new(&document)?;
    let clips = surroundings.all_clips(animation::clips(&document, &tree.rig_indices)?, &tree.nodes);
    let (materials, uv_sets) = material::all(&document)?;
    let mut builder = ModelBuilder::new(tree.nodes, clips, materials, RestPose::ByJoints);
    // Each mesh is read once, however many nodes place it.
    let mut meshes: Vec<Option<Vec<SourceMesh>>> = document.root.meshes.iter().map(|_| None).collect();
    let lights = lights::all(&document.root)?;
    for (rig_index, node) in tree.shown {
        if let Some(light) = lights::of_node(node, &lights)? {
            builder.add_light(light, rig_index);
        }
        let Some(mesh_index) = node.mesh else { continue };
        let mesh = document.get(mesh_index, "mesh")?;
        let primitives = match &mut meshes[mesh_index.value()] {
            Some(known) => known,
            slot => slot.insert(
                mesh::read(&document, mesh, &uv_sets).map_err(|error| error.within("mesh", mesh_index.value()))?,
            ),
        };
        let skin = match node.skin {
            Some(skin) => skin_joints(&document, skin, &tree.rig_indices)?,
            None => Vec::new(),
        };
        let morph_weights = node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default();
        for primitive in primitives.iter() {
            builder.add(primitive, Placing { node: Some(rig_index), skin: &skin, morph_weights })?;
        }
    }
    let mut model = builder.finish();
    model.contents.unread.extend(unread(&document.root));
    model.contents.unread.extend(lights.contains(&None).then(|| "directional lights".to_owned()));
    Ok(model)
}

/// What a file has that a model cannot hold.
fn unread(root: &json::Root) -> Vec<String> {
    let mut unread: Vec<_> = extensions::unread(root).cloned().collect();
    if !root.cameras.is_empty() {
        unread.push("cameras".to_owned());
    }
    let mut modes = root.meshes.iter().flat_map(|mesh| &mesh.primitives).map(|primitive| primitive.mode);
    if modes.any(|mode| !matches!(mode, Valid(Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan))) {
        unread.push("points and lines".to_owned());
    }
    let mut glossy =
        root.materials.iter().filter_map(|material| material.extensions.as_ref()?.pbr_specular_glossiness.as_ref());
    let speculars = root.materials.iter().filter_map(|own| own.extensions.as_ref()?.others.get(extensions::SPECULAR));
    let mut specular_keys = speculars.filter_map(|specular| specular.as_object()).flat_map(|specular| specular.keys());
    if glossy.any(|glossy| glossy.specular_glossiness_texture.is_some())
        || specular_keys.any(|key| key.ends_with("Texture"))
    {
        unread.push("specular maps".to_owned());
    }
    unread
}

/// The file's nodes, parents first.
struct Tree<'a> {
    nodes: Vec<Node>,
    /// For each of the file's nodes, its index in `nodes`.
    rig_indices: Vec<Option<usize>>,
    /// The nodes of the scene to show, each after its index in `nodes`.
    shown: Vec<(usize, &'a json::Node)>,
}

impl<'a> Tree<'a> {
    fn new(document: &'a Document<'_>) -> Result<Self, GltfError> {
        let root = &document.root;
        let mut has_parent = vec![false; root.nodes.len()];
        for child in root.nodes.iter().flat_map(|node| node.children.iter().flatten()) {
            document.get(*child, "node")?;
            has_parent[child.value()] = true;
        }
        let scene = match root.scene {
            Some(scene) => Some(document.get(scene, "scene")?),
            None => root.scenes.first(),
        };
        let mut tree = Self { nodes: Vec::new(), rig_indices: vec![None; root.nodes.len()], shown: Vec::new() };
        if let Some(scene) = scene {
            for &top in &scene.nodes {
                tree.add_root(document, top, true)?;
            }
        }
        // Joints may stand outside the scene. With no scene at all, everything is shown.
        for top in (0..root.nodes.len()).filter(|&node| !has_parent[node]) {
            tree.add_root(document, Index::new(top as u32), scene.is_none())?;
        }
        Ok(tree)
    }

    /// Adds a node and its descendants, unless it is there already.
    fn add_root(
        &mut self,
        document: &'a Document<'_>,
        index: Index<json::Node>,
        is_shown: bool,
    ) -> Result<(), GltfError> {
        document.get(index, "node")?;
        if self.rig_indices[index.value()].is_none() {
            self.add(document, index, None, is_shown, 0)?;
        }
        Ok(())
    }

    fn add(
        &mut self,
        document: &'a Document<'_>,
        index: Index<json::Node>,
        parent: Option<usize>,
        is_shown: bool,
        depth: usize,
    ) -> Result<(), GltfError> {
        let node = document.get(index, "node")?;
        let rig_index = self.nodes.len();
        if depth >= MAX_NESTING {
            return Err(GltfError::TooDeep.within("node", index.value()));
        }
        if self.rig_indices[index.value()].replace(rig_index).is_some() {
            return Err(GltfError::NotATree { node: index.value() });
        }
        let is_animated = !document.root.animations.is_empty();
        let mesh_name = || document.root.get(node.mesh?)?.name.clone();
        let name = node.name.clone().or_else(mesh_name).unwrap_or_default();
        self.nodes.push(Node { name, parent, rest: to_map_space(rest_matrix(node, is_animated)) });
        let is_shown = is_shown && self.show(document, node).map_err(|error| error.within("node", index.value()))?;
        for &child in node.children.as_deref().unwrap_or_default() {
            self.add(document, child, Some(rig_index), is_shown, depth + 1)?;
        }
        Ok(())
    }

    /// Shows the node that was added last, and gives whether it is visible. Each instance becomes a nameless child.
    fn show(&mut self, document: &Document<'_>, node: &'a json::Node) -> Result<bool, GltfError> {
        let rig_index = self.nodes.len() - 1;
        let others = node.extensions.as_ref().map(|own| &own.others);
        if let Some(Visibility { visible: Some(false) }) = extensions::get(others, extensions::VISIBILITY)? {
            return Ok(false);
        }
        let Some(Instancing { attributes }) = extensions::get(others, extensions::INSTANCING)? else {
            self.shown.push((rig_index, node));
            return Ok(true);
        };
        for matrix in attributes.matrices(document, MAX_INSTANCES.saturating_sub(self.shown.len()))? {
            self.shown.push((self.nodes.len(), node));
            self.nodes.push(Node { name: String::new(), parent: Some(rig_index), rest: to_map_space(matrix) });
        }
        Ok(true)
    }
}

impl InstanceAttributes {
    /// The matrix of each copy, unless there are more than `room` of them.
    fn matrices(&self, document: &Document<'_>, room: usize) -> Result<Vec<Mat4>, GltfError> {
        for index in [self.translation, self.rotation, self.scale].into_iter().flatten() {
            if document.get(index, "accessor")?.count.0 > room as u64 {
                return Err(GltfError::TooManyInstances);
            }
        }
        let read = |accessor: Option<_>| accessor.map_or(Ok(Vec::new()), |accessor| document.floats::<4>(accessor));
        let translations = read(self.translation)?;
        let rotations = read(self.rotation)?;
        let scales = read(self.scale)?;
        let matrix = |index: usize| {
            let of = |list: &[[f32; 4]], absent: Vec4| list.get(index).copied().map_or(absent, Vec4::from);
            Mat4::from_scale_rotation_translation(
                of(&scales, Vec4::ONE).truncate(),
                unit_rotation(of(&rotations, Vec4::W)),
                of(&translations, Vec4::ZERO).truncate(),
            )
        };
        Ok((0..translations.len().max(rotations.len()).max(scales.len())).map(matrix).collect())
    }
}

/// A node's matrix relative to its parent, in glTF's space.
fn rest_matrix(node: &json::Node, is_animated: bool) -> Mat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix);
    }
    let mut scale = node.scale.map_or(Vec3::ONE, Vec3::from);
    if is_animated {
        // The builder does this too, but by then a flattened matrix has lost its rotation.
        scale = scale.map(|factor| if factor == 0.0 { NEAR_ZERO_SCALE } else { factor });
    }
    let rotation = unit_rotation(node.rotation.map_or(Vec4::W, |rotation| rotation.0.into()));
    let translation = node.translation.map_or(Vec3::ZERO, Vec3::from);
    Mat4::from_scale_rotation_translation(scale, rotation, translation)
}

fn skin_joints(
    document: &Document<'_>,
    skin: Index<json::Skin>,
    rig_indices: &[Option<usize>],
) -> Result<Vec<SkinJoint>, GltfError> {
    let skin = document.get(skin, "skin")?;
    let matrices = match skin.inverse_bind_matrices {
        Some(accessor) => document.floats::<16>(accessor)?,
        None => Vec::new(),
    };
    let mut joints = Vec::new();
    for (index, node) in skin.joints.iter().enumerate() {
        let inverse_bind = to_map_space(matrices.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array));
        joints.push(SkinJoint { node: rig_indices.get(node.value()).copied().flatten(), inverse_bind });
    }
    Ok(joints)
}
