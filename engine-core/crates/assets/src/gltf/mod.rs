//! glTF and GLB models. glTF is right-handed, so Z is negated on the way in.
//!
//! This reads the `gltf` crate's plain JSON types, and checks each index and size itself: the crate's
//! convenient wrappers panic on some malformed files, and refuse others that are easy to draw.

mod animation;
mod data;
mod material;
mod mesh;
pub mod references;

use glam::{Mat4, Vec3, Vec4};
use gltf::json::{self, Index};

use super::builder::{ModelBuilder, NEARLY_NOTHING, RestPose, SkinJoint, SourceMesh};
use super::rig::{Node, unit_rotation};
use super::{MAX_NESTING, Model, too_deep};
use data::Document;

pub use data::ReadSibling;

const FLIP_Z: Vec3 = Vec3::new(1.0, 1.0, -1.0);

/// Reads a whole file. `read_sibling` gives the bytes of a buffer file, from the spellings of its name.
pub fn read(bytes: &[u8], read_sibling: ReadSibling<'_>) -> Result<Model, String> {
    let document = Document::open(bytes, read_sibling)?;
    let tree = Tree::new(&document)?;
    let clips = animation::clips(&document, &tree.place_of)?;
    let mut builder = ModelBuilder::new(tree.nodes, clips, material::all(&document)?, RestPose::ByJoints);
    let mut meshes: Vec<Option<Vec<SourceMesh>>> = document.root.meshes.iter().map(|_| None).collect();
    for (place, node) in tree.shown {
        let Some(mesh_index) = node.mesh else { continue };
        let mesh = document.get(mesh_index, "mesh")?;
        let primitives = match &mut meshes[mesh_index.value()] {
            Some(known) => known,
            slot => slot.insert(mesh::read(&document, mesh).map_err(|it| format!("mesh {mesh_index}: {it}"))?),
        };
        let skin = node.skin.map(|skin| skin_joints(&document, skin, &tree.place_of)).transpose()?.unwrap_or_default();
        primitives.iter().try_for_each(|primitive| builder.add(primitive, Some(place), &skin))?;
    }
    Ok(builder.finish())
}

fn to_map_space(matrix: Mat4) -> Mat4 {
    Mat4::from_scale(FLIP_Z) * matrix * Mat4::from_scale(FLIP_Z)
}

/// The file's nodes, parents first.
struct Tree<'a> {
    nodes: Vec<Node>,
    /// For each of the file's nodes, its place in `nodes`.
    place_of: Vec<Option<usize>>,
    /// The nodes of the scene to show.
    shown: Vec<(usize, &'a json::Node)>,
}

impl<'a> Tree<'a> {
    fn new(document: &'a Document<'_>) -> Result<Self, String> {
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
        let scene_roots = scene.iter().flat_map(|scene| &scene.nodes).map(|&node| (node, true));
        // Joints may stand outside the scene. With no scene at all, everything is shown.
        let others =
            (0..root.nodes.len()).filter(|&it| !has_parent[it]).map(|it| (Index::new(it as u32), scene.is_none()));
        let mut tree = Self { nodes: Vec::new(), place_of: vec![None; root.nodes.len()], shown: Vec::new() };
        for (top, is_shown) in scene_roots.chain(others) {
            document.get(top, "node")?;
            if tree.place_of[top.value()].is_none() {
                tree.add(document, top, None, is_shown, 0)?;
            }
        }
        Ok(tree)
    }

    fn add(
        &mut self,
        document: &'a Document<'_>,
        index: Index<json::Node>,
        parent: Option<usize>,
        is_shown: bool,
        depth: usize,
    ) -> Result<(), String> {
        let (node, place) = (document.get(index, "node")?, self.nodes.len());
        if depth >= MAX_NESTING {
            return Err(format!("node {index}: {}", too_deep()));
        }
        if self.place_of[index.value()].replace(place).is_some() {
            return Err(format!("node {index} has two parents, or is its own ancestor"));
        }
        let is_animated = !document.root.animations.is_empty();
        let rest = node.matrix.map(|matrix| Mat4::from_cols_array(&matrix)).unwrap_or_else(|| {
            Mat4::from_scale_rotation_translation(
                // Kept from zero here already, since a flattened matrix would lose the rotation.
                node.scale
                    .map_or(Vec3::ONE, Vec3::from)
                    .map(|it| if it == 0.0 && is_animated { NEARLY_NOTHING } else { it }),
                unit_rotation(node.rotation.map_or(Vec4::W, |rotation| rotation.0.into())),
                node.translation.map_or(Vec3::ZERO, Vec3::from),
            )
        });
        self.nodes.push(Node { parent, rest: to_map_space(rest) });
        self.shown.extend(is_shown.then_some((place, node)));
        node.children
            .iter()
            .flatten()
            .try_for_each(|&child| self.add(document, child, Some(place), is_shown, depth + 1))
    }
}

fn skin_joints(
    document: &Document<'_>,
    skin: Index<json::Skin>,
    place_of: &[Option<usize>],
) -> Result<Vec<SkinJoint>, String> {
    let skin = document.get(skin, "skin")?;
    let offsets = skin.inverse_bind_matrices.map(|it| document.floats::<16>(it)).transpose()?.unwrap_or_default();
    let joint = |(index, node): (usize, &Index<json::Node>)| {
        let offset = offsets.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
        (place_of.get(node.value()).copied().flatten(), to_map_space(offset))
    };
    Ok(skin.joints.iter().enumerate().map(joint).collect())
}
