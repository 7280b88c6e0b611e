//! Models and textures on the GPU: uploaded when first drawn, and freed when nothing holds them any more.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable, cast_slice};
use engine_assets::Model;
use engine_assets::model::{Alpha, Material, Sampling, Wrap};
use engine_assets::texture::Texture;
use glam::Vec4;
use image::RgbaImage;
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages, FilterMode};

use super::Gpu;
use super::pipelines::Coverage;

pub struct GpuModel {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub influences: Option<wgpu::Buffer>,
    /// One for each part.
    pub materials: Vec<wgpu::BindGroup>,
}

/// `Material` in model.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MaterialUniform {
    colour: Vec4,
    glow: [f32; 3],
    cut_off: f32,
    lit: f32,
    padding: [f32; 3],
}

/// By address. The weak pointer keeps that address from being used again while the entry lasts.
type Uploaded<T, U> = HashMap<usize, (Weak<T>, U)>;

pub struct Resources {
    models: Uploaded<Model, Option<Arc<GpuModel>>>,
    textures: Uploaded<Texture, wgpu::TextureView>,
    samplers: HashMap<Sampling, wgpu::Sampler>,
    white: wgpu::TextureView,
}

pub fn coverage(material: &Material) -> Coverage {
    match material.alpha {
        Alpha::Opaque | Alpha::AsTextureSuggests => Coverage::Opaque,
        Alpha::CutOut(_) => Coverage::CutOut,
        Alpha::Blend => Coverage::Blend,
    }
}

impl Resources {
    pub fn new(gpu: &Gpu) -> Self {
        let white = upload(gpu, &[RgbaImage::from_pixel(1, 1, [255; 4].into())]);
        Self { models: HashMap::new(), textures: HashMap::new(), samplers: HashMap::new(), white }
    }

    pub fn free_unused(&mut self) {
        self.models.retain(|_, (model, _)| model.strong_count() > 0);
        self.textures.retain(|_, (texture, _)| texture.strong_count() > 0);
    }

    /// `None` if it is too large for the driver, which is logged once.
    pub fn model(&mut self, gpu: &Gpu, layout: &wgpu::BindGroupLayout, model: &Arc<Model>) -> Option<Arc<GpuModel>> {
        let address = Arc::as_ptr(model).addr();
        if let Some((_, uploaded)) = self.models.get(&address) {
            return uploaded.clone();
        }
        let fits = size_of_val(&model.vertices[..]) as u64 <= gpu.device.limits().max_buffer_size;
        if !fits {
            log::error!("a model of {} triangles is too large for this graphics driver", model.triangle_count());
        }
        let influences = Some(&model.rig.bindings).filter(|influences| !influences.is_empty());
        let uploaded = fits.then(|| {
            Arc::new(GpuModel {
                vertices: gpu.buffer(BufferUsages::VERTEX, cast_slice(&model.vertices)),
                indices: gpu.buffer(BufferUsages::INDEX, cast_slice(&model.indices)),
                influences: influences.map(|influences| gpu.buffer(BufferUsages::VERTEX, cast_slice(influences))),
                materials: model.parts.iter().map(|part| self.material(gpu, layout, &part.material)).collect(),
            })
        });
        self.models.insert(address, (Arc::downgrade(model), uploaded.clone()));
        uploaded
    }

    fn material(&mut self, gpu: &Gpu, layout: &wgpu::BindGroupLayout, material: &Material) -> wgpu::BindGroup {
        let uniform = MaterialUniform {
            colour: material.colour,
            glow: material.glow.into(),
            cut_off: if let Alpha::CutOut(cut_off) = material.alpha { cut_off } else { 0.0 },
            lit: f32::from(!material.unlit),
            padding: [0.0; 3],
        };
        let buffer = gpu.buffer(BufferUsages::UNIFORM, bytemuck::bytes_of(&uniform));
        let views = [&material.texture, &material.glow_texture].map(|slot| self.texture(gpu, slot.image.as_ref()));
        let ([colour, glow], sampler) =
            (views.each_ref().map(BindingResource::TextureView), self.sampler(gpu, material.sampling));
        gpu.bind(layout, &[buffer.as_entire_binding(), colour, glow, BindingResource::Sampler(&sampler)])
    }

    /// White for none.
    pub fn texture(&mut self, gpu: &Gpu, image: Option<&Arc<Texture>>) -> wgpu::TextureView {
        let Some(image) = image else { return self.white.clone() };
        let entry = self.textures.entry(Arc::as_ptr(image).addr());
        entry.or_insert_with(|| (Arc::downgrade(image), upload(gpu, &image.levels))).1.clone()
    }

    pub fn sampler(&mut self, gpu: &Gpu, sampling: Sampling) -> wgpu::Sampler {
        self.samplers.entry(sampling).or_insert_with(|| sampler(gpu, sampling)).clone()
    }
}

/// Leaves out the levels that are too large for the driver.
fn upload(gpu: &Gpu, levels: &[RgbaImage]) -> wgpu::TextureView {
    let limit = gpu.device.limits().max_texture_dimension_2d;
    let levels = &levels[levels.partition_point(|level| level.width().max(level.height()) > limit)..];
    let (size, format) = (levels[0].dimensions().into(), wgpu::TextureFormat::Rgba8UnormSrgb);
    let descriptor = wgpu::TextureDescriptor {
        mip_level_count: levels.len() as u32,
        ..Gpu::texture_descriptor(size, format, wgpu::TextureUsages::TEXTURE_BINDING)
    };
    let pixels = levels.iter().map(|level| &level.as_raw()[..]).collect::<Vec<_>>().concat();
    gpu.device
        .create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &pixels)
        .create_view(&Default::default())
}

fn sampler(gpu: &Gpu, sampling: Sampling) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = sampling.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    });
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if sampling.pixelated { FilterMode::Nearest } else { FilterMode::Linear },
        min_filter: FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        anisotropy_clamp: if sampling.pixelated || gpu.is_software() { 1 } else { 8 },
        ..Default::default()
    })
}
