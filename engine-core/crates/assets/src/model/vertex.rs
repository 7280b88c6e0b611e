//! The corners of a model's triangles.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

/// A corner of a triangle, with its node's transform applied.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// (0, 0) is the texture's top left.
    pub uv: Vec2,
    /// sRGB, with straight alpha.
    pub colour: [u8; 4],
    /// The coordinates of those maps that do not share the base colour's.
    pub second_uv: Vec2,
    pub tangent: Tangent,
}

impl Vertex {
    /// A white vertex with no tangent.
    pub fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self { position, normal, uv, colour: [255; 4], second_uv: Vec2::ZERO, tangent: Tangent::default() }
    }
}

/// The direction in which a normal map's red points, and the sign that turns `normal × tangent` into that of its
/// green. It is all zeros where the file gives none.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
pub struct Tangent([i16; 4]);

impl Tangent {
    const FULL_SCALE: f32 = i16::MAX as f32;

    /// A direction of no length gives no tangent.
    pub fn new(direction: Vec3, sign: f32) -> Self {
        let Some(direction) = direction.try_normalize() else { return Self::default() };
        Self((direction.extend(sign.signum()) * Self::FULL_SCALE).round().as_i16vec4().to_array())
    }

    /// The unit direction and the sign, if there are any.
    pub fn get(self) -> Option<(Vec3, f32)> {
        let unpacked = Vec4::from(self.0.map(f32::from));
        Some((unpacked.truncate().try_normalize()?, unpacked.w.signum()))
    }
}
