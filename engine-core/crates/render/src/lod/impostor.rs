//! Builds impostors: for an object of only a few pixels, a flat polygon of the same area, outline and colour.

use std::f32::consts::{PI, TAU};

use bytemuck::{Pod, Zeroable};
use engine_map::look::Tint;
use glam::{Affine3A, DQuat, DVec3, Mat3A, Vec2, Vec3, Vec3A};

use super::silhouette::Silhouettes;

const MAX_CORNERS: usize = 6;

/// `ImpostorVertex` in impostor.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ImpostorVertex {
    position: Vec3,
    /// The square root of the linear colour.
    colour: [u8; 4],
    /// The square root of the light that it emits.
    emissive: [u8; 4],
    /// The mean of the normals in view. It is shorter the more they differ.
    normal: [i8; 4],
}

/// Which way impostors turn.
#[derive(Clone, Copy)]
pub struct Facing {
    /// The direction to a viewer with no perspective, or else `None` for the eye.
    towards: Option<Vec3A>,
    up: Vec3A,
}

impl Facing {
    /// Each turns to the eye of a camera that has this rotation.
    pub fn towards_eye(rotation: DQuat) -> Self {
        Self { towards: None, up: (rotation * DVec3::Y).as_vec3a() }
    }

    /// All turn the same way, against a view that has this rotation and no perspective.
    pub fn parallel(rotation: DQuat) -> Self {
        Self { towards: Some((rotation * DVec3::NEG_Z).as_vec3a()), ..Self::towards_eye(rotation) }
    }
}

/// All the impostors of one frame, as one list of triangles.
pub struct ImpostorMesh {
    pub vertices: Vec<ImpostorVertex>,
    pub indices: Vec<u32>,
    pub count: usize,
    /// Regular polygons with an area of 1, clockwise, by how many corners they have.
    polygons: [Vec<Vec2>; MAX_CORNERS + 1],
}

impl Default for ImpostorMesh {
    fn default() -> Self {
        Self { vertices: Vec::new(), indices: Vec::new(), count: 0, polygons: std::array::from_fn(unit_polygon) }
    }
}

fn unit_polygon(corners: usize) -> Vec<Vec2> {
    let angle = TAU / corners as f32;
    let radius = (2.0 / (corners as f32 * angle.sin())).sqrt();
    (0..corners).map(|index| Vec2::from_angle(PI / 2.0 - angle * index as f32) * radius).collect()
}

impl ImpostorMesh {
    /// The most that one impostor takes of a buffer, which is more than an instance of a model does.
    pub const MAX_BYTES_EACH: u64 = (MAX_CORNERS * size_of::<ImpostorVertex>()) as u64;

    /// Adds the impostor of a model that `matrix` places relative to the eye. It covers `area_scale` times what the
    /// model would.
    pub fn add(
        &mut self,
        model: &Silhouettes,
        matrix: &Affine3A,
        style: ImpostorStyle,
        facing: Facing,
        corners: usize,
        area_scale: f32,
    ) {
        let axes = matrix.matrix3;
        let middle = matrix.transform_point3a(model.middle);
        let towards = facing.towards.unwrap_or_else(|| -middle.normalize());
        let Some((area, mut vertex)) = blend_sides(model, &axes, towards) else { return };
        if !style.is_emissive {
            vertex.emissive = [0; 4];
        }
        if style.tint != Tint::NONE {
            // sRGB is near enough to the square root that the colour is stored as.
            for (channel, factor) in vertex.colour.iter_mut().zip(style.tint.0) {
                *channel = (u16::from(*channel) * u16::from(factor) / 255) as u8;
            }
        }

        // The polygon is stretched and sheared to the outline of the model's ellipsoid.
        let right = towards.cross(facing.up).normalize_or(Vec3A::X);
        let up = right.cross(towards);
        let [across, upward, depth] = [right, up, towards].map(|way| axes.transpose() * way * model.half_axes);
        let min_square = area * 1e-3;
        let height = (upward.length_squared() + min_square).sqrt();
        let shear = across.dot(upward) / height;
        let width = (across.length_squared() + min_square - shear * shear).max(min_square).sqrt();
        let size = (area * area_scale / (width * height)).sqrt();
        let x_axis = right * width * size;
        let y_axis = (up * height + right * shear) * size;
        // It stands at the model's front, or the ground would cut into it.
        let origin = middle + towards * depth.length();

        let first = self.vertices.len() as u32;
        let place = |at: &Vec2| ImpostorVertex { position: (origin + x_axis * at.x + y_axis * at.y).into(), ..vertex };
        self.vertices.extend(self.polygons[corners].iter().map(place));
        self.indices.extend((2..corners as u32).flat_map(|last| [first, first + last - 1, first + last]));
        self.count += 1;
    }
}

/// How one object's surface differs from its model's.
#[derive(Clone, Copy)]
pub struct ImpostorStyle {
    pub tint: Tint,
    pub is_emissive: bool,
}

/// Blends the three sides of a model that face a direction. Gives the area that they cover, and a vertex with their
/// colours and normal, or `None` if they cover nothing.
#[inline]
fn blend_sides(model: &Silhouettes, axes: &Mat3A, towards: Vec3A) -> Option<(f32, ImpostorVertex)> {
    let cofactors = Mat3A::from_cols(
        axes.y_axis.cross(axes.z_axis),
        axes.z_axis.cross(axes.x_axis),
        axes.x_axis.cross(axes.y_axis),
    );
    // The sign keeps the normals of a mirrored model pointing out.
    let normal_matrix = cofactors * axes.x_axis.dot(cofactors.x_axis).signum();
    let slants = normal_matrix.transpose() * towards;
    let sides = [0, 1, 2].map(|axis| &model.sides[axis][usize::from(slants[axis] < 0.0)]);
    // The three areas add up as those of an ellipsoid do, which is exact for a flat sheet too.
    let areas = Vec3A::from(sides.map(|side| side.area)) * slants.abs();
    let area = areas.length();
    if !area.is_normal() {
        return None;
    }
    let shares = areas / area;
    let mix = |[x, y, z]: [Vec3A; 3], weights: Vec3A| Mat3A::from_cols(x, y, z) * weights;
    let bytes = |colour: Vec3A| (colour * 255.0 + 0.5).extend(0.0).to_array().map(|channel| channel as u8);
    let normal = mix(sides.map(|side| side.surface.normal), shares);
    let normal = (normal_matrix * normal).normalize_or_zero() * normal.length() * 127.0;
    let vertex = ImpostorVertex {
        position: Vec3::ZERO,
        colour: bytes(mix(sides.map(|side| side.surface.colour), shares * shares)),
        emissive: bytes(mix(sides.map(|side| side.surface.emissive), shares * shares)),
        normal: normal.extend(0.0).to_array().map(|component| component as i8),
    };
    Some((area, vertex))
}
