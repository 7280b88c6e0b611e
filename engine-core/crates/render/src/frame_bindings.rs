//! Bind group 0, which gives every shader the frame's numbers, its poses, shadows and lamps, and its sky.

use wgpu::{AddressMode, BindingResource, BindingType, TextureFormat, TextureSampleType, TextureView};

use crate::device::{Gpu, SAMPLER, TEXTURE, UNFILTERED_TEXTURE, UNIFORM, texture_binding};
use crate::frame_uniform::FrameUniform;
use crate::lamps::ShadowAtlas;
use crate::noise;
use crate::shadows::ShadowMaps;

/// The layout of bind group 0. wgpu shares equal layouts, so each caller can make its own.
pub fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
    let shadow_maps = BindingType::Texture {
        sample_type: TextureSampleType::Depth,
        view_dimension: wgpu::TextureViewDimension::D2Array,
        multisampled: false,
    };
    let entries = [
        UNIFORM,
        UNFILTERED_TEXTURE,
        shadow_maps,
        texture_binding(TextureSampleType::Depth),
        BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
        texture_binding(TextureSampleType::Uint),
        TEXTURE,
        SAMPLER,
        TEXTURE,
        TEXTURE,
        SAMPLER,
    ];
    gpu.bind_group_layout("frame", &entries)
}

/// The textures that differ from one frame or pass to the next.
#[derive(Clone)]
pub struct FrameTextures {
    /// The lamps and the poses.
    pub rows: TextureView,
    pub shadow_maps: TextureView,
    pub lamp_shadows: TextureView,
    pub clusters: TextureView,
    pub panorama: TextureView,
    pub occlusion: TextureView,
}

/// The parts of bind group 0 that last from one frame to the next.
pub struct FrameBindings {
    layout: wgpu::BindGroupLayout,
    /// Textures of one texel, for those that a frame lacks or that a pass draws into.
    pub placeholders: FrameTextures,
    noise: TextureView,
    shadow_sampler: wgpu::Sampler,
    panorama_sampler: wgpu::Sampler,
    noise_sampler: wgpu::Sampler,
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
        let white = gpu.filled_texture("placeholder", [1; 2], TextureFormat::Rgba8Unorm, &[&[255; 4]]);
        let placeholders = FrameTextures {
            rows: white.clone(),
            shadow_maps: ShadowMaps::placeholder(gpu).array,
            lamp_shadows: ShadowAtlas::placeholder(gpu).view,
            clusters: gpu.row_texture("no clusters", TextureFormat::R32Uint, vec![0_u32]),
            panorama: white.clone(),
            occlusion: white,
        };
        Self {
            layout: layout(gpu),
            placeholders,
            noise: noise::texture(gpu),
            shadow_sampler,
            panorama_sampler: gpu.linear_sampler("panorama", [AddressMode::Repeat, AddressMode::ClampToEdge]),
            noise_sampler: gpu.linear_sampler("noise", [AddressMode::Repeat; 2]),
        }
    }

    pub fn bind(&self, gpu: &Gpu, uniform: FrameUniform, textures: &FrameTextures) -> wgpu::BindGroup {
        let buffer = gpu.buffer("frame", wgpu::BufferUsages::UNIFORM, bytemuck::bytes_of(&uniform));
        let resources = [
            buffer.as_entire_binding(),
            BindingResource::TextureView(&textures.rows),
            BindingResource::TextureView(&textures.shadow_maps),
            BindingResource::TextureView(&textures.lamp_shadows),
            BindingResource::Sampler(&self.shadow_sampler),
            BindingResource::TextureView(&textures.clusters),
            BindingResource::TextureView(&textures.panorama),
            BindingResource::Sampler(&self.panorama_sampler),
            BindingResource::TextureView(&textures.occlusion),
            BindingResource::TextureView(&self.noise),
            BindingResource::Sampler(&self.noise_sampler),
        ];
        gpu.bind_group("frame", &self.layout, &resources)
    }
}
