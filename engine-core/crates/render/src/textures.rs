//! Textures and samplers on the GPU.

use std::collections::HashMap;
use std::sync::Arc;

use engine_assets::model::{Sampling, Wrap};
use engine_assets::panorama::Panorama;
use engine_assets::texture::{Mipmaps, Texture, Usage, store_coverage};
use image::RgbaImage;
use wgpu::{FilterMode, TextureFormat};

use crate::arc_cache::ArcCache;
use crate::device::Gpu;

pub struct Textures {
    views: ArcCache<Texture, wgpu::TextureView>,
    /// The textures of cut-out materials, by the least alpha that passes the cut.
    cut_outs: ArcCache<Texture, HashMap<u8, wgpu::TextureView>>,
    panoramas: ArcCache<Panorama, wgpu::TextureView>,
    samplers: HashMap<Sampling, wgpu::Sampler>,
    white: wgpu::TextureView,
    /// Whether previews will do, so that the full pixels are left for another renderer to take.
    pub uses_previews: bool,
}

impl Textures {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            views: ArcCache::default(),
            cut_outs: ArcCache::default(),
            panoramas: ArcCache::default(),
            samplers: HashMap::new(),
            white: upload(gpu, &[RgbaImage::from_pixel(1, 1, [255; 4].into())], Usage::Colour),
            uses_previews: false,
        }
    }

    pub fn free_unused(&mut self) {
        self.views.free_unused();
        self.cut_outs.free_unused();
        self.panoramas.free_unused();
    }

    /// A texture on the GPU, or a white one for `None`.
    pub fn view(&mut self, gpu: &Gpu, texture: Option<&Arc<Texture>>) -> wgpu::TextureView {
        let Some(texture) = texture else { return self.white.clone() };
        let upload = || upload(gpu, &levels_of(texture, self.uses_previews), texture.usage);
        self.views.get_or_insert_with(texture, upload).clone()
    }

    /// A texture whose smaller levels hold, as alpha, how much of them passes a cut.
    pub fn cut_out_view(&mut self, gpu: &Gpu, texture: &Arc<Texture>, cut_off: f32) -> wgpu::TextureView {
        let least_alpha = (cut_off * 255.0).ceil() as u8;
        let upload = || {
            let mut levels = levels_of(texture, self.uses_previews).to_vec();
            // A preview's alpha has been averaged already, and that mean is the best guess at its coverage.
            if levels[0].dimensions() == texture.size.into() {
                store_coverage(&mut levels, least_alpha);
            }
            upload(gpu, &levels, texture.usage)
        };
        self.cut_outs.get_or_insert_with(texture, HashMap::new).entry(least_alpha).or_insert_with(upload).clone()
    }

    pub fn panorama(&mut self, gpu: &Gpu, panorama: &Arc<Panorama>) -> wgpu::TextureView {
        let upload = || {
            let levels: Vec<_> = panorama.levels.iter().map(|level| bytemuck::cast_slice(&level.pixels)).collect();
            gpu.filled_texture("panorama", panorama.levels[0].size, TextureFormat::Rgba16Float, &levels)
        };
        self.panoramas.get_or_insert_with(panorama, upload).clone()
    }

    pub fn sampler(&mut self, gpu: &Gpu, sampling: Sampling) -> wgpu::Sampler {
        self.samplers.entry(sampling).or_insert_with(|| create_sampler(gpu, sampling)).clone()
    }
}

fn levels_of(texture: &Texture, uses_preview: bool) -> Mipmaps {
    if uses_preview {
        return texture.preview.clone();
    }
    texture.take_mipmaps().unwrap_or_else(|cause| {
        log::error!("a texture is drawn blurred, since it no longer decodes: {cause}");
        texture.preview.clone()
    })
}

/// Uploads a chain of mip levels, without those that are too large for the driver.
fn upload(gpu: &Gpu, levels: &[RgbaImage], usage: Usage) -> wgpu::TextureView {
    let limit = gpu.device.limits().max_texture_dimension_2d;
    let levels = &levels[levels.partition_point(|level| level.width().max(level.height()) > limit)..];
    let format = if usage == Usage::Data { TextureFormat::Rgba8Unorm } else { TextureFormat::Rgba8UnormSrgb };
    let pixels: Vec<_> = levels.iter().map(|level| &level.as_raw()[..]).collect();
    gpu.filled_texture("texture", levels[0].dimensions().into(), format, &pixels)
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
