//! One placing of a mesh, and what it makes of each point.

use glam::{Mat3, Mat4, Vec3, Vec4};

use super::source::SourceMesh;
use crate::model::Tangent;
use crate::rig::Influence;

/// One placing of a mesh.
pub struct Instance<'a> {
    pub mesh: &'a SourceMesh,
    pub skin_size: usize,
    /// What takes the mesh to its bind pose.
    pub bind: Placement,
    /// What takes it to its place at rest: for its own node, then for each joint. `None` if `bind` does.
    pub joints_at_rest: Option<Vec<Mat4>>,
    /// The joint of its own node, which those of its skin follow. `None` if nothing in the model can move.
    pub own_joint: Option<u32>,
    /// The weight of each morph target at rest.
    pub morph_weights: &'a [f32],
    /// The index of its first morph target in the rig.
    pub first_morph: Option<usize>,
}

impl Instance<'_> {
    /// A point and its normal, with the morph targets at their weights of rest.
    pub fn morphed(&self, point: usize, mut normal: Vec3) -> (Vec3, Vec3) {
        let mut position = self.mesh.points[point];
        for (target, weight) in self.mesh.morph_targets.iter().zip(self.morph_weights) {
            let (position_offset, normal_offset) = target.offsets(point);
            position += position_offset * *weight;
            normal += normal_offset * *weight;
        }
        (position, normal)
    }

    pub fn at_rest(&self, point: usize) -> Placement {
        let Some(matrices) = &self.joints_at_rest else { return self.bind };
        let Influence { joints, weights } = self.influence(point, 0);
        Placement::new((0..4).map(|slot| matrices[joints[slot] as usize] * weights[slot]).sum())
    }

    /// A point's influence, with its joints counted from `own_joint`. One that no bone claims follows its mesh's node.
    pub fn influence(&self, point: usize, own_joint: u32) -> Influence {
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

/// A matrix, with what it does to normals and to winding.
#[derive(Clone, Copy)]
pub struct Placement {
    pub matrix: Mat4,
    /// The inverse transpose but for its length, which also exists for a matrix that flattens.
    normal_matrix: Mat3,
    pub is_mirrored: bool,
}

impl Placement {
    pub fn new(matrix: Mat4) -> Self {
        let linear @ Mat3 { x_axis: x, y_axis: y, z_axis: z } = Mat3::from_mat4(matrix);
        let determinant = linear.determinant();
        let normal_matrix = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * determinant.signum();
        Self { matrix, normal_matrix, is_mirrored: determinant < 0.0 }
    }

    /// A point and its normal, transformed.
    pub fn apply(&self, point: Vec3, normal: Vec3) -> (Vec3, Vec3) {
        (self.matrix.transform_point3(point), (self.normal_matrix * normal).normalize_or(Vec3::Y))
    }

    /// What a change of a normal becomes, beside a normal that [`Placement::apply`] has brought to unit length.
    pub fn normal_offset(&self, normal: Vec3, offset: Vec3) -> Vec3 {
        let scaled = self.normal_matrix * offset / (self.normal_matrix * normal).length();
        if scaled.is_finite() { scaled } else { Vec3::ZERO }
    }

    pub fn tangent(&self, given: Vec4) -> Tangent {
        Tangent::new(self.matrix.transform_vector3(given.truncate()), if self.is_mirrored { -given.w } else { given.w })
    }
}
