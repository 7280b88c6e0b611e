//! From the right-handed space of glTF, FBX and OBJ to map space, by negating Z.

use glam::{Mat4, Vec3, Vec4};

/// What a point or a direction is multiplied with.
pub const FLIP_Z: Vec3 = Vec3::new(1.0, 1.0, -1.0);
/// What a tangent and its sign are multiplied with.
pub const FLIP_TANGENT: Vec4 = Vec4::new(1.0, 1.0, -1.0, -1.0);
/// What a quaternion is multiplied with.
pub const FLIP_ROTATION: Vec4 = Vec4::new(-1.0, -1.0, 1.0, 1.0);

/// The matrix that does in map space what this one does in the file's.
pub fn to_map_space(matrix: Mat4) -> Mat4 {
    Mat4::from_scale(FLIP_Z) * matrix * Mat4::from_scale(FLIP_Z)
}
