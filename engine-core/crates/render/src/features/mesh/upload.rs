//! Models on the GPU: uploaded when first drawn, and freed when nothing holds them any more.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable, cast_slice};
use engine_assets::Model;
use engine_assets::model::{Alpha, Material, TextureSlot};
use glam::Vec4;
use wgpu::{BindingResource, BufferUsages};

use crate::arc_cache::ArcCache;
use crate::device::{Gpu, SAMPLER, TEXTURE, UNFILTERED_TEXTURE, UNIFORM};
use crate::frame_bindings::row_texture;
use crate::resources::Textures;

pub struct GpuModel {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    /// The joints and weights of each vertex, for a model that has a rig.
    pub skin_weights: Option<wgpu::Buffer>,
    /// A bind group for each part.
    pub materials: Vec<wgpu::BindGroup>,
}

/// `Material` in mesh.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MaterialUniform {
    colour: Vec4,
    emissive: [f32; 3],
    cut_off: f32,
    lit: f32,
    padding: [f32; 3],
    base_uv_rows: [Vec4; 2],
    emissive_uv_rows: [Vec4; 2],
}

pub struct GpuModels {
    pub material_layout: wgpu::BindGroupLayout,
    no_morphs: wgpu::TextureView,
    /// `None` stands for a model that is too large.
    uploaded: ArcCache<Model, Option<Arc<GpuModel>>>,
}

impl GpuModels {
    pub fn new(gpu: &Gpu) -> Self {
        let material_layout =
            gpu.bind_group_layout("material", &[UNIFORM, TEXTURE, TEXTURE, SAMPLER, SAMPLER, UNFILTERED_TEXTURE]);
        let no_morphs = row_texture(gpu, "no morph offsets", Vec::new());
        Self { material_layout, no_morphs, uploaded: ArcCache::default() }
    }

    pub fn free_unused(&mut self) {
        self.uploaded.free_unused();
    }

    /// A model's buffers, or `None` if it is too large for the driver, which is logged once.
    pub fn get(&mut self, gpu: &Gpu, textures: &mut Textures, model: &Arc<Model>) -> Option<Arc<GpuModel>> {
        let upload = || {
            let morphs = match &model.rig.morph_offsets[..] {
                [] => self.no_morphs.clone(),
                offsets => row_texture(gpu, "morph offsets", bytemuck::pod_collect_to_vec(offsets)),
            };
            upload(gpu, &self.material_layout, textures, model, &morphs)
        };
        self.uploaded.get_or_insert_with(model, upload).clone()
    }
}

fn upload(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    textures: &mut Textures,
    model: &Model,
    morphs: &wgpu::TextureView,
) -> Option<Arc<GpuModel>> {
    if size_of_val(&model.vertices[..]) as u64 > gpu.device.limits().max_buffer_size {
        log::error!("a model of {} triangles is too large for this graphics driver", model.triangle_count());
        return None;
    }
    let skin_weights = match &model.rig.bindings[..] {
        [] => None,
        weights => Some(gpu.buffer("mesh skin weights", BufferUsages::VERTEX, cast_slice(weights))),
    };
    Some(Arc::new(GpuModel {
        vertices: gpu.buffer("mesh vertices", BufferUsages::VERTEX, cast_slice(&model.vertices)),
        indices: gpu.buffer("mesh indices", BufferUsages::INDEX, cast_slice(&model.indices)),
        skin_weights,
        materials: model
            .parts
            .iter()
            .map(|part| bind_material(gpu, layout, textures, &part.material, morphs))
            .collect(),
    }))
}

fn bind_material(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    textures: &mut Textures,
    material: &Material,
    morphs: &wgpu::TextureView,
) -> wgpu::BindGroup {
    let uniform = MaterialUniform {
        colour: material.colour,
        emissive: material.emissive.into(),
        cut_off: if let Alpha::CutOut(cut_off) = material.alpha { cut_off } else { 0.0 },
        lit: f32::from(!material.unlit),
        padding: [0.0; 3],
        base_uv_rows: uv_rows(&material.texture),
        emissive_uv_rows: uv_rows(&material.emissive_texture),
    };
    let buffer = gpu.buffer("material", BufferUsages::UNIFORM, bytemuck::bytes_of(&uniform));
    let base_colour = textures.view(gpu, material.texture.image.as_ref());
    let emissive = textures.view(gpu, material.emissive_texture.image.as_ref());
    let base_sampler = textures.sampler(gpu, material.texture.sampling);
    let emissive_sampler = textures.sampler(gpu, material.emissive_texture.sampling);
    let resources = [
        buffer.as_entire_binding(),
        BindingResource::TextureView(&base_colour),
        BindingResource::TextureView(&emissive),
        BindingResource::Sampler(&base_sampler),
        BindingResource::Sampler(&emissive_sampler),
        BindingResource::TextureView(morphs),
    ];
    gpu.bind_group("material", layout, &resources)
}

/// The rows of a texture's transform, each followed by 1 if the texture goes by a vertex's second coordinates.
fn uv_rows(slot: &TextureSlot) -> [Vec4; 2] {
    let matrix = glam::Mat3::from(slot.transform);
    [0, 1].map(|row| matrix.row(row).extend(slot.uses_second_uv.into()))
}
