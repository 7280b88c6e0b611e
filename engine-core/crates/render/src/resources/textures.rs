//! Textures and samplers on the GPU.

use std::collections::HashMap;
use std::sync::Arc;

use engine_assets::model::{Sampling, Wrap};
use engine_assets::texture::Texture;
use image::RgbaImage;
use wgpu::FilterMode;
use wgpu::util::DeviceExt;

use crate::arc_cache::ArcCache;
use crate::device::{Gpu, texture_descriptor};

pub struct Textures {
    views: ArcCache<Texture, wgpu::TextureView>,
    samplers: HashMap<Sampling, wgpu::Sampler>,
    white: wgpu::TextureView,
    /// Whether previews will do, so that the full pixels are left for another renderer to take.
    pub uses_previews: bool,
}

impl Textures {
    pub fn new(gpu: &Gpu) -> Self {
        let white = upload(gpu, &[RgbaImage::from_pixel(1, 1, [255; 4].into())]);
        Self { views: ArcCache::default(), samplers: HashMap::new(), white, uses_previews: false }
    }

    pub fn free_unused(&mut self) {
        self.views.free_unused();
    }

    /// A texture on the GPU, or a white one for `None`.
    pub fn view(&mut self, gpu: &Gpu, texture: Option<&Arc<Texture>>) -> wgpu::TextureView {
        let Some(texture) = texture else { return self.white.clone() };
        let levels = || match self.uses_previews {
            true => texture.preview.clone(),
            false => texture.take_mipmaps().unwrap_or_else(|cause| {
                log::error!("a texture is drawn blurred, since it no longer decodes: {cause}");
                texture.preview.clone()
            }),
        };
        self.views.get_or_insert_with(texture, || upload(gpu, &levels())).clone()
    }

    pub fn sampler(&mut self, gpu: &Gpu, sampling: Sampling) -> wgpu::Sampler {
        self.samplers.entry(sampling).or_insert_with(|| create_sampler(gpu, sampling)).clone()
    }
}

/// Uploads a chain of mip levels, without those that are too large for the driver.
fn upload(gpu: &Gpu, levels: &[RgbaImage]) -> wgpu::TextureView {
    let limit = gpu.device.limits().max_texture_dimension_2d;
    let levels = &levels[levels.partition_point(|level| level.width().max(level.height()) > limit)..];
    let size = levels[0].dimensions().into();
    let descriptor = wgpu::TextureDescriptor {
        mip_level_count: levels.len() as u32,
        ..texture_descriptor("texture", size, wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureUsages::TEXTURE_BINDING)
    };
    let pixels = levels.iter().map(|level| &level.as_raw()[..]).collect::<Vec<_>>().concat();
    gpu.device
        .create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &pixels)
        .create_view(&Default::default())
}

fn create_sampler(gpu: &Gpu, sampling: Sampling) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = sampling.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    });
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("texture"),
        address_mode_u,
        address_mode_v,
        mag_filter: if sampling.pixelated { FilterMode::Nearest } else { FilterMode::Linear },
        min_filter: FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        anisotropy_clamp: if sampling.pixelated || gpu.is_software() { 1 } else { 8 },
        ..Default::default()
    })
}
