//! Meshes and skins as a reader finds them.

use glam::{Mat4, Vec2, Vec3};

use crate::rig::Influence;

/// A mesh as its file has it. Readers check every index, and that each list by point is whole or empty.
#[derive(Default)]
pub struct SourceMesh {
    pub points: Vec<Vec3>,
    /// Indices of points, clockwise.
    pub triangles: Vec<[u32; 3]>,
    pub normals: Vec<Vec3>,
    /// Indices of normals, for each triangle. If empty, the normals go by point.
    pub normal_triangles: Vec<[u32; 3]>,
    /// What to do with no normals: one for each face, or smooth but for creases.
    pub faceted: bool,
    pub uvs: Vec<Vec2>,
    pub colours: Vec<[u8; 4]>,
    /// Indices of the model's materials, one for each triangle. The last repeats.
    pub materials: Vec<u32>,
    /// One for each point. Their joints count in the `skin` that the mesh is added with.
    pub influences: Vec<Influence>,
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
