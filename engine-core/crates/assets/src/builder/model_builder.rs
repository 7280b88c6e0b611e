//! Places meshes at their nodes, and binds them to joints.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use engine_base::light::Light;
use glam::{Mat4, Vec3};

use super::instance::{Instance, Placement};
use super::normals::{Normals, face_normal};
use super::source::{Placing, SkinJoint, SourceMesh};
use crate::conventions::{Marked, Role};
use crate::limits::MAX_LIGHTS;
use crate::model::mesh::ModelExt;
use crate::model::{Material, Model, NodeLight, NodeMesh, Part, Vertex, roles};
use crate::rig::{Binding, Clip, Interpolation, Joint, Morph, MorphOffset, Node, Rig, Track};

/// A small file can place one mesh a great many times, so the result needs a limit of its own.
pub const MAX_TRIANGLES: usize = 1 << 23;
const MAX_JOINTS: usize = 1 << 16;
/// As many as fit the smallest texture that every driver has, at two texels each.
const MAX_MORPH_OFFSETS: usize = 1 << 21;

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
    #[error("its morph targets move more than the limit of {MAX_MORPH_OFFSETS} vertices in all")]
    TooManyMorphOffsets,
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
    /// Until the end, their runs count in `materials` and in the indices of each.
    meshes: Vec<NodeMesh>,
    /// What the name of each of those meshes says of it.
    mesh_roles: Vec<Option<Role>>,
    morphs: Vec<Morph>,
    morph_offsets: Vec<MorphOffset>,
    /// The nodes whose morph targets some clip moves.
    morphed_nodes: HashSet<usize>,
    has_dropped_morphs: bool,
    lights: Vec<NodeLight>,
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
        let tracks = clips.iter().flat_map(|clip| &clip.tracks);
        let morphed_nodes = tracks.filter(|track| !track.weights.is_empty()).map(|track| track.node).collect();
        let rig = Rig { nodes: nodes.into(), clips: clips.into(), ..Rig::default() };
        Self {
            rest_pose,
            node_matrices: rig.rest_matrices(),
            rig,
            vertices: Vec::new(),
            materials: materials.into_iter().map(|material| (material, Vec::new())).collect(),
            triangles: 0,
            meshes: Vec::new(),
            mesh_roles: Vec::new(),
            morphs: Vec::new(),
            morph_offsets: Vec::new(),
            morphed_nodes,
            has_dropped_morphs: false,
            lights: Vec::new(),
        }
    }

    /// Places a mesh at a node.
    pub fn add(&mut self, mesh: &SourceMesh, placing: Placing<'_>) -> Result<(), BuildError> {
        let Placing { node, skin, morph_weights } = placing;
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
        let first_joint = self.rig.joints.len() as u32;
        let first_vertex = self.vertices.len() as u32;
        let own_joint = self.add_joints(node, bind.matrix, skin)?;
        let first_morph = self.add_morphs(mesh, placing);
        let instance =
            Instance { mesh, skin_size: skin.len(), bind, joints_at_rest, own_joint, morph_weights, first_morph };
        let runs = self.add_triangles(&instance)?;
        let vertices = first_vertex..self.vertices.len() as u32;
        let joints = first_joint..self.rig.joints.len() as u32;
        self.meshes.push(NodeMesh { node, vertices, runs, joints, is_skinned: !skin.is_empty() });
        // As in Godot, a mesh's own name can make it solid, but cannot hide it.
        let role = Marked::of(&mesh.name).role;
        self.mesh_roles.push(role.filter(|role| matches!(role, Role::Collider { is_drawn: true, .. })));
        Ok(())
    }

    /// Places a light at a node, as that stands at rest.
    pub fn add_light(&mut self, light: Light, node: usize) {
        let light = light.transformed(self.node_matrices[node]);
        if light.position.is_finite() {
            self.lights.push(NodeLight { node, light });
        }
    }

    /// Lists a mesh's morph targets, and gives the index of the first. The meshes of one node share theirs.
    ///
    /// A face may have dozens that no clip moves. Those are only applied at rest if they would crowd out the others.
    fn add_morphs(&mut self, mesh: &SourceMesh, placing: Placing<'_>) -> Option<usize> {
        let node = placing.node.unwrap_or_default();
        let is_crowding =
            self.morph_offsets.len() + mesh.morph_targets.len() * mesh.points.len() > MAX_MORPH_OFFSETS / 4;
        if is_crowding && !mesh.morph_targets.is_empty() && !self.morphed_nodes.contains(&node) {
            self.has_dropped_morphs = true;
            return None;
        }
        let shared = self.morphs.iter().rev().take_while(|morph| morph.node == node).count();
        let first = self.morphs.len() - shared;
        for (target, source) in mesh.morph_targets.iter().enumerate().skip(shared) {
            let rest_weight = placing.morph_weights.get(target).copied().unwrap_or(0.0);
            self.morphs.push(Morph { name: source.name.clone(), node, target, rest_weight });
        }
        Some(first)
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

    /// Adds a mesh's triangles, with one vertex for each pair of a point and a normal that they use. Gives the
    /// indices that each of its materials gained.
    fn add_triangles(&mut self, instance: &Instance<'_>) -> Result<Vec<(usize, Range<u32>)>, BuildError> {
        const UNUSED: u32 = u32::MAX;
        let mesh = instance.mesh;
        let normals = Normals::of(mesh);
        // Most points have one normal, so remember the first with its vertex, and look the others up.
        let mut first_use = vec![(UNUSED, 0); mesh.points.len()];
        let mut other_uses = HashMap::new();
        let mut run_starts = BTreeMap::new();
        let mut last_material = None;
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
            if last_material.replace(material) != Some(material) {
                run_starts.entry(material as usize).or_insert(indices.len() as u32);
            }
            indices.extend(corners);
        }
        let end_of = |material: usize| self.materials[material].1.len() as u32;
        Ok(run_starts.into_iter().map(|(material, start)| (material, start..end_of(material))).collect())
    }

    fn add_vertex(&mut self, instance: &Instance<'_>, point: usize, normal: Vec3) -> Result<(), BuildError> {
        let mesh = instance.mesh;
        let (morphed, normal) = instance.morphed(point, normal);
        let at_rest = instance.at_rest(point);
        let (position, rest_normal) = at_rest.apply(morphed, normal);
        // Far below f32's range, so that areas and distances stay finite as well.
        if !position.abs().cmplt(Vec3::splat(1e12)).all() {
            return Err(BuildError::PointNotFinite(point));
        }
        self.vertices.push(Vertex {
            position,
            normal: rest_normal,
            uv: mesh.uvs.get(point).copied().unwrap_or_default(),
            colour: mesh.colours.get(point).copied().unwrap_or([255; 4]),
            second_uv: mesh.second_uvs.get(point).copied().unwrap_or_default(),
            tangent: mesh.tangents.get(point).map(|given| at_rest.tangent(*given)).unwrap_or_default(),
        });
        if let Some(own_joint) = instance.own_joint {
            let (bind_position, bind_normal) = instance.bind.apply(morphed, normal);
            let morph_offsets = self.add_morph_offsets(instance, point, normal)?;
            self.rig.bindings.push(Binding {
                influence: instance.influence(point, own_joint),
                position_offset: bind_position - position,
                normal_offset: bind_normal - rest_normal,
                morph_offsets,
            });
        }
        Ok(())
    }

    /// Lists the morph targets that move a point. Gives the index of the first entry, and how many there are.
    fn add_morph_offsets(
        &mut self,
        instance: &Instance<'_>,
        point: usize,
        normal: Vec3,
    ) -> Result<[u32; 2], BuildError> {
        let first = self.morph_offsets.len();
        let Some(first_morph) = instance.first_morph else { return Ok([first as u32, 0]) };
        for (index, target) in instance.mesh.morph_targets.iter().enumerate() {
            let (position, normal_offset) = target.offsets(point);
            if position != Vec3::ZERO || normal_offset != Vec3::ZERO {
                self.morph_offsets.push(MorphOffset {
                    position: instance.bind.matrix.transform_vector3(position),
                    morph: (first_morph + index) as f32,
                    normal: instance.bind.normal_offset(normal, normal_offset),
                    padding: 0.0,
                });
            }
        }
        if self.morph_offsets.len() > MAX_MORPH_OFFSETS {
            return Err(BuildError::TooManyMorphOffsets);
        }
        Ok([first as u32, (self.morph_offsets.len() - first) as u32])
    }

    /// The model, with a part for each material that has triangles, and with its levels and colliders set apart.
    pub fn finish(mut self) -> Model {
        let mut indices = Vec::with_capacity(self.triangles * 3);
        let mut parts = Vec::new();
        // For each material, its part and where that starts.
        let mut places = Vec::new();
        for (material, own) in self.materials {
            let start = indices.len() as u32;
            places.push((parts.len(), start));
            if !own.is_empty() {
                indices.extend(own);
                parts.push(Part { indices: start..indices.len() as u32, material });
            }
        }
        for (part, run) in self.meshes.iter_mut().flat_map(|mesh| &mut mesh.runs) {
            let start;
            (*part, start) = places[*part];
            *run = start + run.start..start + run.end;
        }
        let rig = Rig { morphs: self.morphs.into(), morph_offsets: self.morph_offsets.into(), ..self.rig };
        let mut all = Model::new(self.vertices, indices, parts, rig);
        all.contents.meshes = self.meshes;
        all.contents.unread.extend(self.has_dropped_morphs.then(|| "morph targets that no clip moves".to_owned()));
        all.contents.unread.extend((self.lights.len() > MAX_LIGHTS).then(|| format!("more than {MAX_LIGHTS} lights")));
        let mut model = roles::separate(all, &self.mesh_roles);
        self.lights.truncate(MAX_LIGHTS);
        model.contents.lights = self.lights;
        model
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
