//! Models on the GPU: uploaded when first drawn, and freed when nothing holds them any more.

use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable, cast_slice};
use engine_assets::Model;
use engine_assets::model::{Alpha, Material, TextureSlot};
use glam::{Vec3, Vec4};
use wgpu::{BindingResource, BufferUsages, TextureFormat};

use super::tangents::Geometry;
use crate::arc_cache::ArcCache;
use crate::device::{Gpu, SAMPLER, TEXTURE, UNFILTERED_TEXTURE, UNIFORM};
use crate::packing::edges_of;
use crate::textures::Textures;

pub struct GpuModel {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    /// The joints and weights of each vertex, for a model that has a rig.
    pub skin_weights: Option<wgpu::Buffer>,
    /// A bind group for each part.
    pub materials: Vec<wgpu::BindGroup>,
    edges: OnceLock<wgpu::Buffer>,
}

impl GpuModel {
    /// The indices of lines along its edges, two for each of the model's own.
    pub fn edges(&self, gpu: &Gpu, model: &Model) -> &wgpu::Buffer {
        self.edges.get_or_init(|| gpu.buffer("mesh edges", BufferUsages::INDEX, cast_slice(&edges_of(&model.indices))))
    }
}

/// `Material` in material.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MaterialUniform {
    colour: Vec4,
    emissive: Vec3,
    cut_off: f32,
    metallic: f32,
    roughness: f32,
    specular: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    padding: [f32; 3],
    uv_rows: [[Vec4; 2]; 5],
}

pub struct GpuModels {
    pub material_layout: wgpu::BindGroupLayout,
    no_morphs: wgpu::TextureView,
    /// `None` stands for a model that is too large.
    uploaded: ArcCache<Model, Option<Arc<GpuModel>>>,
}

impl GpuModels {
    pub fn new(gpu: &Gpu) -> Self {
        let entries = [&[UNIFORM, UNFILTERED_TEXTURE][..], &[TEXTURE; 5], &[SAMPLER; 5]].concat();
        Self {
            material_layout: gpu.bind_group_layout("material", &entries),
            no_morphs: gpu.row_texture::<Vec4>("no morph offsets", TextureFormat::Rgba32Float, Vec::new()),
            uploaded: ArcCache::default(),
        }
    }

    pub fn free_unused(&mut self) {
        self.uploaded.free_unused();
    }

    pub(super) fn get(&mut self, gpu: &Gpu, textures: &mut Textures, model: &Arc<Model>) -> Option<Arc<GpuModel>> {
        let upload = || {
            let morphs = match &model.rig.morph_offsets[..] {
                [] => self.no_morphs.clone(),
                offsets => gpu.row_texture::<Vec4>(
                    "morph offsets",
                    TextureFormat::Rgba32Float,
                    bytemuck::pod_collect_to_vec(offsets),
                ),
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
    let Geometry { vertices, indices, bindings } = Geometry::with_tangents(model);
    if size_of_val(&vertices[..]) as u64 > gpu.device.limits().max_buffer_size {
        log::error!("a model of {} triangles is too large for this graphics driver", model.triangle_count());
        return None;
    }
    let skin_weights = match &bindings[..] {
        [] => None,
        weights => Some(gpu.buffer("mesh skin weights", BufferUsages::VERTEX, cast_slice(weights))),
    };
    Some(Arc::new(GpuModel {
        vertices: gpu.buffer("mesh vertices", BufferUsages::VERTEX, cast_slice(&vertices)),
        indices: gpu.buffer("mesh indices", BufferUsages::INDEX, cast_slice(&indices)),
        skin_weights,
        materials: model
            .parts
            .iter()
            .map(|part| bind_material(gpu, layout, textures, &part.material, morphs))
            .collect(),
        edges: OnceLock::new(),
    }))
}

fn bind_material(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    textures: &mut Textures,
    material: &Material,
    morphs: &wgpu::TextureView,
) -> wgpu::BindGroup {
    let cut_off = if let Alpha::CutOut(cut_off) = material.drawn_alpha() { Some(cut_off) } else { None };
    // A file may hold any number, and the shading is only sound for these.
    let factor = |value: f32| if value > 0.0 { value.min(1.0) } else { 0.0 };
    let slots = material.slots();
    let uniform = MaterialUniform {
        colour: material.colour.map(factor),
        emissive: material.emissive.map(|light| factor(light / 1e4) * 1e4),
        cut_off: cut_off.unwrap_or(0.0),
        metallic: factor(material.metallic),
        roughness: factor(material.roughness),
        specular: factor(material.specular),
        normal_scale: material.normal_scale.clamp(-100.0, 100.0),
        occlusion_strength: factor(material.occlusion_strength),
        padding: [0.0; 3],
        uv_rows: slots.map(uv_rows),
    };
    let buffer = gpu.buffer("material", BufferUsages::UNIFORM, bytemuck::bytes_of(&uniform));
    let base_colour = match (&material.texture.image, cut_off) {
        (Some(image), Some(cut_off)) => textures.cut_out_view(gpu, image, cut_off / material.colour.w),
        (image, _) => textures.view(gpu, image.as_ref()),
    };
    let mut views = vec![morphs.clone(), base_colour];
    views.extend(slots[1..].iter().map(|slot| textures.view(gpu, slot.image.as_ref())));
    let samplers = slots.map(|slot| textures.sampler(gpu, slot.sampling));

    let mut resources = vec![buffer.as_entire_binding()];
    resources.extend(views.iter().map(BindingResource::TextureView));
    resources.extend(samplers.iter().map(BindingResource::Sampler));
    gpu.bind_group("material", layout, &resources)
}

/// The rows of a texture's transform, each followed by 1 if the texture goes by a vertex's second coordinates.
fn uv_rows(slot: &TextureSlot) -> [Vec4; 2] {
    let matrix = glam::Mat3::from(slot.transform);
    [0, 1].map(|row| matrix.row(row).extend(slot.uses_second_uv.into()))
}
