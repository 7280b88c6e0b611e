//! What the shaders are told about a frame.

use bytemuck::{Pod, Zeroable};
use engine_level::prelude::*;
use glam::{DMat4, DVec3, Mat4, Vec2, Vec3Swizzles, Vec4};
use wgpu::util::DeviceExt;

use super::chunks::Slack;
use super::shadows::{self, CASCADES, Cascade};
use super::{Gpu, View};

/// The grid repeats after this, so the shader needs only the eye's place within it.
const GRID_PERIOD: f64 = 1000.0;
/// `JOINT_TEXTURE_WIDTH` in model.wgsl.
const JOINT_TEXTURE_WIDTH: usize = 2048;

/// `Frame` in common.wgsl. Positions are relative to the eye.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FrameUniform {
    view_projection: Mat4,
    cascades: [Mat4; CASCADES],
    shadow_texels: Vec4,
    /// Right, up and forward, scaled to reach the picture's edges.
    view_axes: [Vec4; 3],
    towards_sun: Vec4,
    current_zone: Vec4,
    eye_in_grid: Vec2,
    /// 0 for no fog.
    inverse_far: f32,
    grid: f32,
    borders: f32,
    limits: f32,
    /// How deep a skirt is, and how much deeper for each unit of distance.
    skirt: [f32; 2],
    reach: f32,
    padding: [f32; 3],
}

impl FrameUniform {
    pub fn new(view: &View, aspect: f64, cascades: &[Cascade; CASCADES], slack: Slack) -> Self {
        let (camera, guides) = (&view.camera, &view.guides);
        let reach = camera.reach(aspect).extend(1.0);
        let direction = |vector: DVec3| vector.as_vec3().extend(0.0);
        let current = guides.current.map(|footprint| footprint.moved(-camera.eye.xz()));
        Self {
            view_projection: (camera.projection(aspect) * camera.view()).as_mat4(),
            cascades: cascades.each_ref().map(|cascade| cascade.view_projection.as_mat4()),
            shadow_texels: direction(cascades.each_ref().map(|cascade| cascade.texel).into()),
            view_axes: DVec3::AXES.map(|axis| direction(camera.rotation * (axis * reach))),
            towards_sun: direction(shadows::towards_sun()),
            current_zone: current.map_or(Vec4::ZERO, |it| Vec4::from((it.min.as_vec2(), it.max.as_vec2()))),
            eye_in_grid: camera.eye.xz().map(|it| it.rem_euclid(GRID_PERIOD)).as_vec2(),
            inverse_far: view.inverse_far(),
            grid: guides.grid.into(),
            borders: guides.borders.into(),
            limits: guides.limits.into(),
            skirt: slack.skirt(),
            reach: guides.reach.into(),
            padding: [0.0; 3],
        }
    }

    pub fn seen_through(self, view_projection: DMat4) -> Self {
        Self { view_projection: view_projection.as_mat4(), ..self }
    }
}

/// Poses go in a texture, which any backend can read from a vertex shader.
pub fn joint_texture(gpu: &Gpu, mut rows: Vec<Vec4>) -> wgpu::TextureView {
    let width = rows.len().clamp(1, JOINT_TEXTURE_WIDTH);
    let height = rows.len().div_ceil(width).clamp(1, gpu.device.limits().max_texture_dimension_2d as usize);
    rows.resize(width * height, Vec4::ZERO);
    let size = [width as u32, height as u32];
    let descriptor =
        Gpu::texture_descriptor(size, wgpu::TextureFormat::Rgba32Float, wgpu::TextureUsages::TEXTURE_BINDING);
    let texture =
        gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), bytemuck::cast_slice(&rows));
    texture.create_view(&Default::default())
}
