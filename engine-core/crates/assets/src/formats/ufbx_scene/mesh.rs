//! Meshes. FBX and OBJ give each corner of a face its own normal and coordinates, so equal corners are joined first.

use glam::{Vec2, Vec3, Vec4};

use super::material::UvSetNames;
use super::{UfbxError, vector};
use crate::builder::{MorphTarget, SourceMesh, finite_or_zero};
use crate::formats::handedness::{FLIP_TANGENT, FLIP_Z};
use crate::model::colour_bytes;
use crate::rig::Influence;

/// How many of a vertex's earlier corners a new one is compared with. It keeps the hub of a huge fan from costing the
/// square of its size.
const MOST_COMPARED: usize = 16;
const NONE: u32 = u32::MAX;

/// The faces of a mesh that share a material.
pub struct MeshPart<'a> {
    pub mesh: &'a ufbx::Mesh,
    pub part: &'a ufbx::MeshPart,
    pub uv_sets: UvSetNames<'a>,
}

/// All that can differ between the corners at one vertex.
#[derive(Clone, Copy, PartialEq)]
struct Corner {
    normal: Vec3,
    tangent: Vec4,
    uv: Vec2,
    second_uv: Vec2,
    colour: [u8; 4],
}

/// The distinct corners of a part, which become the points of a [`SourceMesh`].
pub struct Points {
    corners: Vec<Corner>,
    /// For each point, its vertex in the mesh, and the point before it at that vertex.
    links: Vec<(u32, u32)>,
    /// For each vertex of the mesh, its latest point.
    latest: Vec<u32>,
}

impl Points {
    /// It serves for each part of the mesh in turn, so that many parts do not each pay for all its vertices.
    pub fn for_mesh(mesh: &ufbx::Mesh) -> Self {
        Self { corners: Vec::new(), links: Vec::new(), latest: vec![NONE; mesh.num_vertices] }
    }

    fn clear(&mut self) {
        self.corners.clear();
        for (vertex, _) in self.links.drain(..) {
            self.latest[vertex as usize] = NONE;
        }
    }

    fn find_or_add(&mut self, vertex: u32, corner: Corner) -> u32 {
        let mut point = self.latest[vertex as usize];
        for _ in 0..MOST_COMPARED {
            match self.corners.get(point as usize) {
                Some(known) if *known == corner => return point,
                Some(_) => point = self.links[point as usize].1,
                None => break,
            }
        }
        let new = self.corners.len() as u32;
        self.corners.push(corner);
        self.links.push((vertex, std::mem::replace(&mut self.latest[vertex as usize], new)));
        new
    }

    fn vertices(&self) -> impl Iterator<Item = usize> {
        self.links.iter().map(|(vertex, _)| *vertex as usize)
    }

    /// One value for each point, or none if the mesh lacks them.
    fn column<T>(&self, exists: bool, value: impl Fn(&Corner) -> T) -> Vec<T> {
        if exists { self.corners.iter().map(value).collect() } else { Vec::new() }
    }
}

impl MeshPart<'_> {
    /// The mesh, without its material. Its morph targets may take up to `memory_limit` bytes.
    pub fn read(&self, points: &mut Points, memory_limit: usize) -> Result<SourceMesh, UfbxError> {
        let mesh = self.mesh;
        let named = |name: &str| mesh.uv_sets.iter().find(|set| set.name == name).map(|set| &set.vertex_uv);
        let uvs = self.uv_sets.0.and_then(named).unwrap_or(&mesh.vertex_uv);
        let second_uvs = self.uv_sets.1.map(|name| named(name).unwrap_or(&mesh.vertex_uv));

        points.clear();
        let mut triangles = Vec::with_capacity(self.part.num_triangles);
        let mut corners = vec![0; mesh.max_face_triangles * 3];
        for face in self.part.face_indices.iter().map(|face| mesh.faces[*face as usize]) {
            let count = if face.num_indices >= 3 { mesh.triangulate_face(&mut corners, face) as usize } else { 0 };
            // The order is reversed, since front faces are anticlockwise in the file.
            for &[a, b, c] in &corners.as_chunks().0[..count] {
                triangles.push([a, c, b].map(|index| {
                    let index = index as usize;
                    points.find_or_add(mesh.vertex_indices[index], corner(mesh, index, uvs, second_uvs))
                }));
            }
        }
        if blend_channels(mesh).count() * mesh.num_vertices.max(points.corners.len()) * size_of::<[Vec3; 2]>()
            > memory_limit
        {
            return Err(UfbxError::TooLarge);
        }
        let has_colours = mesh.vertex_color.exists && has_colours(points);
        Ok(SourceMesh {
            points: points.vertices().map(|vertex| vector(mesh.vertices[vertex]) * FLIP_Z).collect(),
            triangles,
            normals: points.column(mesh.vertex_normal.exists, |corner| corner.normal),
            tangents: points.column(mesh.vertex_tangent.exists, |corner| corner.tangent),
            uvs: points.column(uvs.exists, |corner| corner.uv),
            second_uvs: points.column(second_uvs.is_some(), |corner| corner.second_uv),
            colours: points.column(has_colours, |corner| corner.colour),
            influences: mesh.skin_deformers.first().map(|skin| influences(skin, points)).unwrap_or_default(),
            morph_targets: blend_channels(mesh).map(|channel| morph_target(channel, points)).collect(),
            ..SourceMesh::default()
        })
    }
}

fn corner(mesh: &ufbx::Mesh, index: usize, uvs: &ufbx::VertexVec2, second_uvs: Option<&ufbx::VertexVec2>) -> Corner {
    let direction = |values: &ufbx::VertexVec3| if values.exists { vector(values[index]) } else { Vec3::ZERO };
    let uv = |values: &ufbx::VertexVec2| {
        let ufbx::Vec2 { x, y } = if values.exists { values[index] } else { ufbx::Vec2::default() };
        // V runs up in the file.
        Vec2::new(finite_or_zero(x as f32), 1.0 - finite_or_zero(y as f32))
    };
    let normal = direction(&mesh.vertex_normal);
    let tangent = direction(&mesh.vertex_tangent);
    let is_mirrored = normal.cross(tangent).dot(direction(&mesh.vertex_bitangent)) < 0.0;
    let mut colour = [255; 4];
    if mesh.vertex_color.exists {
        let ufbx::Vec4 { x, y, z, .. } = mesh.vertex_color[index];
        // Their alpha is mostly a mask for some engine's shader, and seldom an opacity.
        colour = colour_bytes(vector(ufbx::Vec3 { x, y, z }).extend(1.0));
    }
    Corner {
        normal: normal * FLIP_Z,
        tangent: tangent.extend(if is_mirrored { -1.0 } else { 1.0 }) * FLIP_TANGENT,
        uv: uv(uvs),
        second_uv: second_uvs.map(uv).unwrap_or_default(),
        colour,
    }
}

/// Exporters leave a set of black vertex colours where none were painted.
fn has_colours(points: &Points) -> bool {
    points.corners.iter().any(|corner| corner.colour[..3] != [0; 3])
}

fn influences(skin: &ufbx::SkinDeformer, points: &Points) -> Vec<Influence> {
    let of_vertex = |vertex: usize| {
        let mut influence = Influence::default();
        if let Some(own) = skin.vertices.get(vertex) {
            for weight in &skin.weights.as_ref()[own.weight_begin as usize..][..own.num_weights as usize] {
                influence.add(weight.cluster_index, weight.weight as f32);
            }
        }
        influence
    };
    points.vertices().map(of_vertex).collect()
}

/// A mesh's blend shapes, in the order of its morph targets.
pub fn blend_channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels)
}

fn morph_target(channel: &ufbx::BlendChannel, points: &Points) -> MorphTarget {
    let name = channel.element.name.to_string();
    let Some(shape) = &channel.target_shape else { return MorphTarget { name, ..MorphTarget::default() } };
    let by_point = |offsets: &[ufbx::Vec3]| {
        let mut by_vertex = vec![Vec3::ZERO; points.latest.len()];
        for (vertex, offset) in shape.offset_vertices.iter().zip(offsets) {
            if let Some(slot) = by_vertex.get_mut(*vertex as usize) {
                *slot = vector(*offset) * FLIP_Z;
            }
        }
        points.vertices().map(|vertex| by_vertex[vertex]).collect()
    };
    MorphTarget { name, positions: by_point(&shape.position_offsets), normals: by_point(&shape.normal_offsets) }
}
