//! Bind group 0, which tells every shader about the frame: the camera, the sun, the guides and the poses.

use bytemuck::{Pod, Zeroable, cast_slice};
use engine_level::prelude::*;
use glam::{DVec3, Mat4, Vec2, Vec3Swizzles, Vec4};
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BindingType};

use crate::device::{Gpu, UNFILTERED_TEXTURE, UNIFORM, texture_descriptor};
use crate::lod::LodTolerance;
use crate::packing::footprint_corners;
use crate::shadows::{self, CASCADES, Cascade, ShadowMaps};
use crate::target::Target;
use crate::view::View;

/// The grid repeats after this distance, so the shader needs only the eye's place within it.
const GRID_PERIOD: f64 = 1000.0;
/// `ROW_TEXTURE_WIDTH` in mesh.wgsl.
const ROW_TEXTURE_WIDTH: usize = 2048;

/// `Frame` in common.wgsl, which describes the fields. Positions are relative to the eye.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FrameUniform {
    view_projection: Mat4,
    cascades: [Mat4; CASCADES],
    shadow_texels: Vec4,
    view_axes: [Vec4; 3],
    towards_sun: Vec4,
    current_zone: Vec4,
    eye_in_grid: Vec2,
    inverse_far: f32,
    shows_grid: f32,
    shows_borders: f32,
    shows_limits: f32,
    skirt_depth: [f32; 2],
    shows_walkability: f32,
    padding: [f32; 3],
}

impl FrameUniform {
    pub fn new(view: &View, target: &Target, cascades: &[Cascade; CASCADES]) -> Self {
        let View { camera, guides, .. } = view;
        let to_picture_corner = camera.half_extents(target.aspect()).extend(1.0);
        let padded = |vector: DVec3| vector.as_vec3().extend(0.0);
        Self {
            view_projection: (camera.projection(target.aspect()) * camera.view()).as_mat4(),
            cascades: cascades.each_ref().map(|cascade| cascade.view_projection.as_mat4()),
            shadow_texels: padded(cascades.each_ref().map(|cascade| cascade.texel_size).into()),
            view_axes: DVec3::AXES.map(|axis| padded(camera.rotation * (axis * to_picture_corner))),
            towards_sun: padded(shadows::towards_sun()),
            current_zone: match guides.current {
                Some(footprint) => footprint_corners(footprint.moved(-camera.eye.xz())),
                None => Vec4::ZERO,
            },
            eye_in_grid: camera.eye.xz().map(|coordinate| coordinate.rem_euclid(GRID_PERIOD)).as_vec2(),
            inverse_far: view.inverse_far(),
            shows_grid: guides.grid.into(),
            shows_borders: guides.borders.into(),
            shows_limits: guides.limits.into(),
            skirt_depth: LodTolerance::new(view, target).skirt_depth(),
            shows_walkability: guides.walkability.into(),
            padding: [0.0; 3],
        }
    }

    /// The same frame, projected into a shadow map.
    pub fn seen_through(self, cascade: &Cascade) -> Self {
        Self { view_projection: cascade.view_projection.as_mat4(), ..self }
    }
}

/// The layout of bind group 0. wgpu shares equal layouts, so each caller can make its own.
pub fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
    let shadow_maps = BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Depth,
        view_dimension: wgpu::TextureViewDimension::D2Array,
        multisampled: false,
    };
    let shadow_sampler = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
    gpu.bind_group_layout("frame", &[UNIFORM, UNFILTERED_TEXTURE, shadow_maps, shadow_sampler])
}

/// The parts of bind group 0 that last from one frame to the next.
pub struct FrameBindings {
    layout: wgpu::BindGroupLayout,
    placeholder_shadow_maps: ShadowMaps,
    shadow_sampler: wgpu::Sampler,
}

impl FrameBindings {
    pub fn new(gpu: &Gpu) -> Self {
        let shadow_sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("shadow"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        Self { layout: layout(gpu), placeholder_shadow_maps: ShadowMaps::placeholder(gpu), shadow_sampler }
    }

    /// Makes the bind group. A pass that reads no shadows, or that draws them, has no `shadow_maps`.
    pub fn bind(
        &self,
        gpu: &Gpu,
        uniform: FrameUniform,
        joints: &wgpu::TextureView,
        shadow_maps: Option<&ShadowMaps>,
    ) -> wgpu::BindGroup {
        let buffer = gpu.buffer("frame", wgpu::BufferUsages::UNIFORM, bytemuck::bytes_of(&uniform));
        let resources = [
            buffer.as_entire_binding(),
            BindingResource::TextureView(joints),
            BindingResource::TextureView(&shadow_maps.unwrap_or(&self.placeholder_shadow_maps).array),
            BindingResource::Sampler(&self.shadow_sampler),
        ];
        gpu.bind_group("frame", &self.layout, &resources)
    }
}

/// Uploads a list, such as the rows of the joints' matrices, as a texture. Any backend can read that in a vertex shader.
pub fn row_texture(gpu: &Gpu, label: &'static str, mut rows: Vec<Vec4>) -> wgpu::TextureView {
    let width = rows.len().clamp(1, ROW_TEXTURE_WIDTH);
    let height = rows.len().div_ceil(width).clamp(1, gpu.device.limits().max_texture_dimension_2d as usize);
    rows.resize(width * height, Vec4::ZERO);
    let size = [width as u32, height as u32];
    let descriptor =
        texture_descriptor(label, size, wgpu::TextureFormat::Rgba32Float, wgpu::TextureUsages::TEXTURE_BINDING);
    let texture = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), cast_slice(&rows));
    texture.create_view(&Default::default())
}
