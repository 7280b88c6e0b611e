//! Places meshes at their nodes, and binds them to joints.

use std::collections::HashMap;

use glam::{Mat3, Mat4, Vec3};

use super::normals::{Normals, face_normal};
use super::source::{SkinJoint, SourceMesh};
use crate::model::mesh::ModelExt;
use crate::model::{Material, Model, Part, Vertex};
use crate::rig::{Binding, Clip, Influence, Interpolation, Joint, Node, Rig, Track};

/// A small file can place one mesh a great many times, so the result needs a limit of its own.
const MAX_TRIANGLES: usize = 1 << 23;
const MAX_JOINTS: usize = 1 << 16;

/// Stands for a scale of zero at rest in an animated model. Vertices are stored as they rest, and a clip
/// could not grow them back from a single point.
pub const NEAR_ZERO_SCALE: f32 = 1e-3;

/// Why a mesh cannot be added to a model.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("it places more than the limit of {MAX_TRIANGLES} triangles")]
    TooManyTriangles,
    #[error("it has more than the limit of {MAX_JOINTS} joints")]
    TooManyJoints,
    #[error("a face has a material that does not exist")]
    NoSuchMaterial,
    #[error("point {0} of a mesh is not at a finite place")]
    PointNotFinite(usize),
}

/// Where a skinned mesh is while no clip plays.
#[derive(Clone, Copy, PartialEq)]
pub enum RestPose {
    /// As it is stored, placed by its own node.
    AsStored,
    /// Where its joints put it, whatever its own node says.
    ByJoints,
}

/// A model in the making.
pub struct ModelBuilder {
    rest_pose: RestPose,
    rig: Rig,
    /// Each node's matrix in model space, at rest.
    node_matrices: Vec<Mat4>,
    vertices: Vec<Vertex>,
    /// Each material, with the indices of its triangles.
    materials: Vec<(Material, Vec<u32>)>,
    triangles: usize,
}

/// One placing of a mesh.
struct Instance<'a> {
    mesh: &'a SourceMesh,
    skin_size: usize,
    /// What takes the mesh to its bind pose.
    bind: Placement,
    /// What takes it to its place at rest: for its own node, then for each joint. `None` if `bind` does.
    joints_at_rest: Option<Vec<Mat4>>,
    /// The joint of its own node, which those of its skin follow. `None` if nothing in the model can move.
    own_joint: Option<u32>,
}

impl Instance<'_> {
    fn at_rest(&self, point: usize) -> Placement {
        let Some(matrices) = &self.joints_at_rest else { return self.bind };
        let Influence { joints, weights } = self.influence(point, 0);
        Placement::new((0..4).map(|slot| matrices[joints[slot] as usize] * weights[slot]).sum())
    }

    /// A point's influence, with its joints counted from `own_joint`. One that no bone claims follows its mesh's node.
    fn influence(&self, point: usize, own_joint: u32) -> Influence {
        let mut influence = self.mesh.influences.get(point).copied().unwrap_or_default();
        for (joint, weight) in influence.joints.iter_mut().zip(&mut influence.weights) {
            if (*joint as usize) < self.skin_size && weight.is_finite() && *weight > 0.0 {
                *joint += own_joint + 1;
            } else {
                *joint = own_joint;
                *weight = 0.0;
            }
        }
        let total: f32 = influence.weights.iter().sum();
        influence.weights =
            if total > 0.0 { influence.weights.map(|weight| weight / total) } else { [1.0, 0.0, 0.0, 0.0] };
        influence
    }
}

impl ModelBuilder {
    /// Starts a model with no meshes. Each node must come after its parent.
    pub fn new(mut nodes: Vec<Node>, clips: Vec<Clip>, mut materials: Vec<Material>, rest_pose: RestPose) -> Self {
        if !clips.is_empty() {
            for node in &mut nodes {
                for axis in 0..3 {
                    if node.rest.col(axis).truncate() == Vec3::ZERO {
                        node.rest.col_mut(axis)[axis] = NEAR_ZERO_SCALE;
                    }
                }
            }
        }
        // Winding is settled at rest, so what a clip turns inside out must show from both sides.
        if clips.iter().flat_map(|clip| &clip.tracks).any(|track| mirrors(track, &nodes)) {
            for material in &mut materials {
                material.double_sided = true;
            }
        }
        let node_matrices = Rig::accumulate(&nodes, nodes.iter().map(|node| node.rest).collect());
        let materials = materials.into_iter().map(|material| (material, Vec::new())).collect();
        let rig = Rig { nodes, clips, ..Rig::default() };
        Self { rest_pose, rig, node_matrices, vertices: Vec::new(), materials, triangles: 0 }
    }

    /// Places a mesh at a node.
    pub fn add(&mut self, mesh: &SourceMesh, node: Option<usize>, skin: &[SkinJoint]) -> Result<(), BuildError> {
        self.rig.skinned |= !skin.is_empty();
        if mesh.triangles.is_empty() {
            return Ok(());
        }
        // Points count too: a mesh of many points and one triangle still takes time to place.
        self.triangles += mesh.triangles.len().max(mesh.points.len() / 3);
        if self.triangles > MAX_TRIANGLES {
            return Err(BuildError::TooManyTriangles);
        }
        let joints_at_rest = self.joints_at_rest(mesh, node, skin);
        // Any joint would do to place the bind pose. The largest keeps the most precision.
        let volume = |matrix: &Mat4| matrix.determinant().abs();
        let bind = match &joints_at_rest {
            Some(all) => all[1..].iter().copied().max_by(|left, right| volume(left).total_cmp(&volume(right))),
            None => node.map(|node| self.node_matrices[node]),
        };
        let bind = Placement::new(bind.unwrap_or(Mat4::IDENTITY));
        let own_joint = self.add_joints(node, bind.matrix, skin)?;
        self.add_triangles(&Instance { mesh, skin_size: skin.len(), bind, joints_at_rest, own_joint })
    }

    /// What takes a mesh to its place at rest: for its own node, then for each joint. `None` if its node alone does.
    fn joints_at_rest(&self, mesh: &SourceMesh, node: Option<usize>, skin: &[SkinJoint]) -> Option<Vec<Mat4>> {
        if self.rest_pose == RestPose::AsStored || skin.is_empty() || mesh.influences.is_empty() {
            return None;
        }
        let own = node.map_or(Mat4::IDENTITY, |node| self.node_matrices[node]);
        let mut matrices = vec![own];
        for joint in skin {
            matrices.push(match joint.node {
                Some(node) => self.node_matrices[node] * joint.inverse_bind,
                None => own,
            });
        }
        Some(matrices)
    }

    /// Adds a joint for the node itself, then the skin's. Gives the first, unless nothing can move.
    fn add_joints(&mut self, node: Option<usize>, bind: Mat4, skin: &[SkinJoint]) -> Result<Option<u32>, BuildError> {
        if self.rig.clips.is_empty() {
            return Ok(None);
        }
        let first = self.rig.joints.len();
        if first + skin.len() >= MAX_JOINTS {
            return Err(BuildError::TooManyJoints);
        }
        let inverse = bind.inverse();
        let to_mesh_space = if inverse.is_finite() { inverse } else { Mat4::IDENTITY };
        let own = Joint { node, inverse_bind: to_mesh_space };
        self.rig.joints.push(own.clone());
        for joint in skin {
            self.rig.joints.push(match joint.node {
                Some(_) => Joint { node: joint.node, inverse_bind: joint.inverse_bind * to_mesh_space },
                None => own.clone(),
            });
        }
        Ok(Some(first as u32))
    }

    /// Adds a mesh's triangles, with one vertex for each pair of a point and a normal that they use.
    fn add_triangles(&mut self, instance: &Instance<'_>) -> Result<(), BuildError> {
        const UNUSED: u32 = u32::MAX;
        let mesh = instance.mesh;
        let normals = Normals::of(mesh);
        // Most points have one normal, so remember the first with its vertex, and look the others up.
        let mut first_use = vec![(UNUSED, 0); mesh.points.len()];
        let mut other_uses = HashMap::new();
        for (index, (triangle, normal_triangle)) in mesh.triangles.iter().zip(normals.triangles.iter()).enumerate() {
            let mut corners = [0; 3];
            for ((corner, &point), &normal) in corners.iter_mut().zip(triangle).zip(normal_triangle) {
                let point = point as usize;
                let new_vertex = self.vertices.len() as u32;
                *corner = match first_use[point] {
                    (first, vertex) if first == normal => vertex,
                    (UNUSED, _) => {
                        first_use[point] = (normal, new_vertex);
                        new_vertex
                    }
                    _ => *other_uses.entry((point, normal)).or_insert(new_vertex),
                };
                if *corner == new_vertex {
                    let given = normals.vectors[normal as usize];
                    let normal = if given.length_squared() > 0.0 { given } else { face_normal(&mesh.points, triangle) };
                    self.add_vertex(instance, point, normal)?;
                }
            }
            if instance.at_rest(triangle[0] as usize).is_mirrored {
                corners.swap(1, 2);
            }
            let material = mesh.materials.get(index).or(mesh.materials.last()).copied().unwrap_or(0);
            let (_, indices) = self.materials.get_mut(material as usize).ok_or(BuildError::NoSuchMaterial)?;
            indices.extend(corners);
        }
        Ok(())
    }

    fn add_vertex(&mut self, instance: &Instance<'_>, point: usize, normal: Vec3) -> Result<(), BuildError> {
        let mesh = instance.mesh;
        let (position, rest_normal) = instance.at_rest(point).apply(mesh.points[point], normal);
        // Far below f32's range, so that areas and distances stay finite as well.
        if !position.abs().cmplt(Vec3::splat(1e12)).all() {
            return Err(BuildError::PointNotFinite(point));
        }
        self.vertices.push(Vertex {
            position,
            normal: rest_normal,
            uv: mesh.uvs.get(point).copied().unwrap_or_default(),
            colour: mesh.colours.get(point).copied().unwrap_or([255; 4]),
        });
        if let Some(own_joint) = instance.own_joint {
            let (bind_position, bind_normal) = instance.bind.apply(mesh.points[point], normal);
            self.rig.bindings.push(Binding {
                influence: instance.influence(point, own_joint),
                position_offset: bind_position - position,
                normal_offset: bind_normal - rest_normal,
            });
        }
        Ok(())
    }

    /// The model, with a part for each material that has triangles.
    pub fn finish(self) -> Model {
        let mut indices = Vec::with_capacity(self.triangles * 3);
        let mut parts = Vec::new();
        for (material, own) in self.materials.into_iter().filter(|(_, own)| !own.is_empty()) {
            let start = indices.len() as u32;
            indices.extend(own);
            parts.push(Part { indices: start..indices.len() as u32, material });
        }
        Model::new(self.vertices, indices, parts, self.rig)
    }
}

/// Whether a track ever scales its node to the mirror image of how it rests.
fn mirrors(track: &Track, nodes: &[Node]) -> bool {
    // The values of a cubic curve include tangents, whose signs say nothing.
    track.scale.interpolation != Interpolation::Cubic
        && track
            .scale
            .values
            .iter()
            .any(|key| key.truncate().element_product() * nodes[track.node].rest.determinant() < 0.0)
}

/// A matrix, with what it does to normals and to winding.
#[derive(Clone, Copy)]
struct Placement {
    matrix: Mat4,
    /// The inverse transpose but for its length, which also exists for a matrix that flattens.
    normal_matrix: Mat3,
    is_mirrored: bool,
}

impl Placement {
    fn new(matrix: Mat4) -> Self {
        let linear @ Mat3 { x_axis: x, y_axis: y, z_axis: z } = Mat3::from_mat4(matrix);
        let determinant = linear.determinant();
        let normal_matrix = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * determinant.signum();
        Self { matrix, normal_matrix, is_mirrored: determinant < 0.0 }
    }

    /// A point and its normal, transformed.
    fn apply(&self, point: Vec3, normal: Vec3) -> (Vec3, Vec3) {
        (self.matrix.transform_point3(point), (self.normal_matrix * normal).normalize_or(Vec3::Y))
    }
}
