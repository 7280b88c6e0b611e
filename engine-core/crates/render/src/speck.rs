//! An object that is only a few pixels large, as a flat patch of the same area, outline and colour.

use std::f32::consts::{PI, TAU};

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A};

use super::silhouette::Silhouettes;

/// `SpeckCorner` in speck.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct SpeckCorner {
    position: Vec3,
    /// The square roots of these two.
    colour: [u8; 4],
    glow: [u8; 4],
    /// The mean of the normals in view. It is shorter the more they differ.
    normal: [i8; 4],
}

/// Where specks are seen from.
#[derive(Clone, Copy)]
pub struct Facing {
    /// The way to a viewer with no perspective, or else `None` for the eye.
    pub towards: Option<Vec3A>,
    pub up: Vec3A,
}

/// Those of all the passes of one frame.
pub struct Specks {
    pub corners: Vec<SpeckCorner>,
    pub indices: Vec<u32>,
    pub count: usize,
    /// Regular polygons with an area of 1, clockwise, by how many corners they have.
    polygons: [Vec<Vec2>; 7],
}

impl Specks {
    /// What one takes of a buffer, which is more than an instance of a model does.
    pub const MOST_BYTES: u64 = 6 * size_of::<SpeckCorner>() as u64;

    pub fn new() -> Self {
        let polygons = std::array::from_fn(|count| {
            let turn = TAU / count as f32;
            let radius = (2.0 / (count as f32 * turn.sin())).sqrt();
            (0..count).map(|index| Vec2::from_angle(PI / 2.0 - turn * index as f32) * radius).collect()
        });
        Self { corners: Vec::new(), indices: Vec::new(), count: 0, polygons }
    }

    /// `matrix` places the model relative to the eye. The speck covers `gain` times what the model would.
    pub fn add(&mut self, looks: &Silhouettes, matrix: &Affine3A, facing: Facing, corners: usize, gain: f32) {
        let (axes, middle) = (matrix.matrix3, matrix.transform_point3a(looks.middle));
        let towards = facing.towards.unwrap_or_else(|| -middle.normalize());
        let faces = Mat3A::from_cols(
            axes.y_axis.cross(axes.z_axis),
            axes.z_axis.cross(axes.x_axis),
            axes.x_axis.cross(axes.y_axis),
        );
        let faces = faces * axes.x_axis.dot(faces.x_axis).signum();
        let slants = faces.transpose() * towards;
        let sides = [0, 1, 2].map(|axis| &looks.sides[axis][usize::from(slants[axis] < 0.0)]);
        // The three areas add up as those of an ellipsoid do, which is exact for a flat sheet too.
        let areas = Vec3A::from(sides.map(|side| side.area)) * slants.abs();
        let area = areas.length();
        if !area.is_normal() {
            return;
        }
        let shares = areas / area;
        let mix = |[x, y, z]: [Vec3A; 3], weights: Vec3A| Mat3A::from_cols(x, y, z) * weights;
        let bytes = |colour: Vec3A| (colour * 255.0 + 0.5).extend(0.0).to_array().map(|it| it as u8);
        let normal = mix(sides.map(|side| side.normal), shares);
        let normal = (faces * normal).normalize_or_zero() * normal.length() * 127.0;
        let corner = SpeckCorner {
            position: Vec3::ZERO,
            colour: bytes(mix(sides.map(|side| side.colour), shares * shares)),
            glow: bytes(mix(sides.map(|side| side.glow), shares * shares)),
            normal: normal.extend(0.0).to_array().map(|it| it as i8),
        };

        let right = towards.cross(facing.up).normalize_or(Vec3A::X);
        let up = right.cross(towards);
        let [across, upward, depth] = [right, up, towards].map(|way| axes.transpose() * way * looks.reach);
        let least = area * 1e-3;
        let height = (upward.length_squared() + least).sqrt();
        let lean = across.dot(upward) / height;
        let width = (across.length_squared() + least - lean * lean).max(least).sqrt();
        let size = (area * gain / (width * height)).sqrt();
        let (right, up) = (right * width * size, (up * height + right * lean) * size);
        // At the model's front, or the ground would cut into it.
        let (middle, first) = (middle + towards * depth.length(), self.corners.len() as u32);
        let place = |at: &Vec2| SpeckCorner { position: (middle + right * at.x + up * at.y).into(), ..corner };
        self.corners.extend(self.polygons[corners].iter().map(place));
        self.indices.extend((2..corners as u32).flat_map(|last| [first, first + last - 1, first + last]));
        self.count += 1;
    }
}
