//! Makes a model of a scene that the `ufbx` library has read, from FBX or from OBJ.
//!
//! The library checks every index, and has turned the scene to right-handed axes with Y up. It never opens a file
//! itself here. What is left is to negate Z, and to bring its materials and takes to glTF's terms.

mod animation;
mod material;
mod mesh;

use glam::{Mat4, Vec3};

use super::handedness::to_map_space;
use crate::builder::{BuildError, ModelBuilder, Placing, RestPose, SkinJoint, finite_or_zero};
use crate::conventions::Marked;
use crate::formats::format::Surroundings;
use crate::limits::MAX_NESTING;
use crate::model::{Material, Model};
use crate::rig::Node;
use mesh::{MeshPart, Points};

pub use material::TextureNames;

/// Why an FBX or OBJ file cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum UfbxError {
    #[error("it is cut short")]
    CutShort,
    #[error("it unpacks to far more than a file of its size could hold")]
    TooLarge,
    #[error("a face uses a point that does not exist")]
    NoSuchPoint,
    #[error("it is nested deeper than the limit of {MAX_NESTING}")]
    TooDeep,
    #[error("it is damaged or cut short ({0})")]
    Damaged(String),
    #[error("it has no faces, so it may be cut short")]
    NoFaces,
    #[error(transparent)]
    Build(#[from] BuildError),
}

impl From<ufbx::Error> for UfbxError {
    fn from(error: ufbx::Error) -> Self {
        match error.type_ {
            ufbx::ErrorType::TruncatedFile | ufbx::ErrorType::EmptyFile => Self::CutShort,
            ufbx::ErrorType::MemoryLimit | ufbx::ErrorType::OutOfMemory => Self::TooLarge,
            ufbx::ErrorType::BadIndex => Self::NoSuchPoint,
            ufbx::ErrorType::NodeDepthLimit => Self::TooDeep,
            _ => Self::Damaged(error.description.to_lowercase()),
        }
    }
}

/// The most memory that any one step of reading a file may take. An ordinary file needs about ten times its size.
fn memory_limit(file_size: usize) -> usize {
    ((64 << 20) + file_size * 64).min(2 << 30)
}

fn allocator(file_size: usize) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: memory_limit(file_size), ..Default::default() }
}

/// The options that hold for both formats.
pub fn options<'a>(bytes: &[u8]) -> ufbx::LoadOpts<'a> {
    ufbx::LoadOpts {
        temp_allocator: allocator(bytes.len()),
        result_allocator: allocator(bytes.len()),
        node_depth_limit: MAX_NESTING as u32,
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        clean_skin_weights: true,
        ..Default::default()
    }
}

pub fn load(bytes: &[u8], options: ufbx::LoadOpts<'_>) -> Result<ufbx::SceneRoot, UfbxError> {
    Ok(ufbx::load_memory(bytes, options)?)
}

pub fn model(
    scene: &ufbx::Scene,
    names: TextureNames<'_>,
    surroundings: Surroundings<'_>,
    file_size: usize,
) -> Result<Model, UfbxError> {
    // The library lists parents first, so a node's id serves as its index in the rig.
    let nodes: Vec<_> = scene.nodes.iter().map(|node| rig_node(node)).collect();
    let is_shown = shown_nodes(scene, &nodes);
    let mut reader = material::MaterialReader::new(names, scene);
    let grey = Material { colour: Vec3::splat(0.6).extend(1.0), ..Material::default() };
    let (materials, uv_sets): (Vec<_>, Vec<_>) = scene.materials.iter().map(|material| reader.read(material)).unzip();
    let materials = std::iter::once(grey).chain(materials).collect();
    let clips = surroundings.all_clips(animation::clips(scene, file_size)?, &nodes);
    let mut builder = ModelBuilder::new(nodes, clips, materials, RestPose::ByJoints);
    for mesh in &scene.meshes {
        let skin = skin_joints(mesh);
        let morph_weights: Vec<_> = mesh::blend_channels(mesh).map(|channel| channel.weight as f32).collect();
        let mut points = Points::for_mesh(mesh);
        for part in &mesh.material_parts {
            // The mesh is read once, though each node that places it may give it other materials.
            let own_material = mesh.materials.get(part.index as usize);
            let uv_sets = own_material.map(|material| uv_sets[material.element.typed_id as usize]).unwrap_or_default();
            let mut source = MeshPart { mesh, part, uv_sets }.read(&mut points, memory_limit(file_size))?;
            for node in mesh.element.instances.iter().filter(|node| is_shown[node.element.typed_id as usize]) {
                let material = node.materials.get(part.index as usize).or(own_material);
                source.materials = vec![material.map_or(0, |material| material.element.typed_id + 1)];
                let node = Some(node.element.typed_id as usize);
                builder.add(&source, Placing { node, skin: &skin, morph_weights: &morph_weights })?;
            }
        }
    }
    let mut model = builder.finish();
    let unread = [
        (scene.cameras.len(), "cameras"),
        (scene.lights.len(), "lights"),
        (scene.nurbs_surfaces.len(), "NURBS surfaces"),
    ];
    model.contents.unread.extend(unread.iter().filter(|(count, _)| *count > 0).map(|(_, what)| (*what).to_owned()));
    Ok(model)
}

fn rig_node(node: &ufbx::Node) -> Node {
    let mut name = node.element.name.to_string();
    // The children of a LOD group are its levels, in order, whatever they are called.
    if let Some(group) = node.parent.as_ref().filter(|parent| parent.attrib_type == ufbx::ElementType::LodGroup)
        && Marked::of(&name).role.is_none()
        && let Some(level) = group.children.iter().position(|child| child.element.typed_id == node.element.typed_id)
    {
        name = format!("{}_LOD{level}", group.element.name);
    }
    let parent = node.parent.as_ref().map(|parent| parent.element.typed_id as usize);
    Node { name, parent, rest: matrix(&node.node_to_parent) }
}

/// Whether each node's mesh is wanted. Artists hide colliders and coarse levels while they work, and those still count.
fn shown_nodes(scene: &ufbx::Scene, nodes: &[Node]) -> Vec<bool> {
    let mut is_shown = Vec::new();
    for (source, node) in scene.nodes.iter().zip(nodes) {
        is_shown.push(match node.parent {
            Some(parent) if source.is_geometry_transform_helper || source.is_scale_helper => is_shown[parent],
            _ => source.visible || Marked::of(&node.name).role.is_some(),
        });
    }
    is_shown
}

fn skin_joints(mesh: &ufbx::Mesh) -> Vec<SkinJoint> {
    let joint = |cluster: &ufbx::Ref<ufbx::SkinCluster>| SkinJoint {
        node: cluster.bone_node.as_ref().map(|bone| bone.element.typed_id as usize),
        inverse_bind: matrix(&cluster.geometry_to_bone),
    };
    mesh.skin_deformers.first().map_or_else(Vec::new, |skin| skin.clusters.iter().map(joint).collect())
}

/// A vector in the file's own axes.
fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> Vec3 {
    Vec3::from([x, y, z].map(|number| finite_or_zero(number as f32)))
}

/// A matrix in map space.
fn matrix(source: &ufbx::Matrix) -> Mat4 {
    let ufbx::Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 } = *source;
    let columns = [m00, m10, m20, 0.0, m01, m11, m21, 0.0, m02, m12, m22, 0.0, m03, m13, m23, 1.0];
    to_map_space(Mat4::from_cols_array(&columns.map(|number| number as f32)))
}
