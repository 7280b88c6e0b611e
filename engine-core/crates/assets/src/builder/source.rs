//! Meshes and skins as a reader finds them.

use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::rig::Influence;

/// A mesh as its file has it. Readers check every index, and that each list by point is whole or empty.
#[derive(Default)]
pub struct SourceMesh {
    pub name: String,
    pub points: Vec<Vec3>,
    /// Indices of points, clockwise.
    pub triangles: Vec<[u32; 3]>,
    pub normals: Vec<Vec3>,
    /// Indices of normals, for each triangle. If empty, the normals go by point.
    pub normal_triangles: Vec<[u32; 3]>,
    /// What to do with no normals: one for each face, or smooth but for creases.
    pub faceted: bool,
    pub uvs: Vec<Vec2>,
    pub second_uvs: Vec<Vec2>,
    /// A direction, and the sign that a [`Tangent`](crate::model::Tangent) has.
    pub tangents: Vec<Vec4>,
    pub colours: Vec<[u8; 4]>,
    /// Indices of the model's materials, one for each triangle. The last repeats.
    pub materials: Vec<u32>,
    /// One for each point. Their joints count in the `skin` that the mesh is added with.
    pub influences: Vec<Influence>,
    pub morph_targets: Vec<MorphTarget>,
}

/// Another shape of a mesh, as how far each point and its normal are from the mesh's own. Either list may be empty.
#[derive(Default)]
pub struct MorphTarget {
    pub name: String,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
}

impl MorphTarget {
    /// How far it moves a point, and that point's normal.
    pub(super) fn offsets(&self, point: usize) -> (Vec3, Vec3) {
        (self.positions.get(point).copied().unwrap_or_default(), self.normals.get(point).copied().unwrap_or_default())
    }
}

/// Where and how a file places a mesh.
#[derive(Clone, Copy, Default)]
pub struct Placing<'a> {
    pub node: Option<usize>,
    pub skin: &'a [SkinJoint],
    /// The weight of each morph target at rest. Those that are left out are 0.
    pub morph_weights: &'a [f32],
}

/// A joint of a skin.
#[derive(Clone, Copy)]
pub struct SkinJoint {
    /// `None` if the file lacks the node that the skin names.
    pub node: Option<usize>,
    /// What takes the mesh into that node's space.
    pub inverse_bind: Mat4,
}

/// A number as a reader should pass it on. Exporters write NaN for values that they failed to work out.
#[inline]
pub fn finite_or_zero(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}
