//! Which pipeline a part of a model is drawn with.

use engine_assets::model::{Alpha, Material, Vertex};
use engine_assets::rig::Binding;
use glam::Vec3;
use wgpu::VertexStepMode;

use crate::culling::{GpuInstance, MeshRun};
use crate::feature::DrawContext;
use crate::phase::Output;
use crate::pipeline::{PipelineSpec, solid_fragment_entry, vertex_buffer};
use crate::view::Quality;

/// The vertices, the instances, and for a skinned model its weights.
const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout<'_>>; 3] = [
    vertex_buffer::<Vertex>(
        VertexStepMode::Vertex,
        &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4, 13 => Float32x2],
    ),
    GpuInstance::LAYOUT,
    vertex_buffer::<Binding>(
        VertexStepMode::Vertex,
        &wgpu::vertex_attr_array![8 => Uint32x4, 9 => Float32x4, 10 => Float32x3, 11 => Float32x3, 12 => Uint32x2],
    ),
];

/// What a material's alpha does.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum AlphaMode {
    Opaque,
    CutOut,
    Blend,
}

impl AlphaMode {
    pub fn of(material: &Material) -> Self {
        match material.alpha {
            Alpha::Opaque | Alpha::AsTextureSuggests => Self::Opaque,
            Alpha::CutOut(_) => Self::CutOut,
            Alpha::Blend => Self::Blend,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum VertexStage {
    Rigid,
    /// Rigid, and lit at its vertices instead of its pixels.
    VertexLit,
    Skinned,
}

/// All that tells one pipeline for meshes from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    output: Output,
    vertex_stage: VertexStage,
    alpha: AlphaMode,
    has_texture: bool,
    has_emissive_texture: bool,
    has_morphs: bool,
    has_ground_lines: bool,
    has_ground_tint: bool,
    is_mirrored: bool,
    is_double_sided: bool,
}

impl Variant {
    pub fn of(context: &DrawContext<'_>, run: &MeshRun, material: &Material) -> Self {
        let output = context.output();
        let alpha = AlphaMode::of(material);
        let is_emissive = material.emissive != Vec3::ZERO;
        let is_plain = alpha == AlphaMode::Opaque && !material.double_sided && !is_emissive;
        let vertex_stage = if run.flags.is_skinned {
            VertexStage::Skinned
        } else if output == Output::Scene(Quality::Low) && run.flags.is_small && is_plain {
            VertexStage::VertexLit
        } else {
            VertexStage::Rigid
        };
        Self {
            output,
            vertex_stage,
            alpha,
            has_texture: (output.is_scene() || alpha == AlphaMode::CutOut) && material.texture.image.is_some(),
            has_emissive_texture: output.is_scene() && is_emissive && material.emissive_texture.image.is_some(),
            has_morphs: run.flags.is_skinned && !run.model.rig.morph_offsets.is_empty(),
            has_ground_lines: context.shows_ground_lines() && run.flags.is_ground,
            has_ground_tint: context.shows_ground_tint() && run.tinted_ground.is_some(),
            is_mirrored: run.flags.is_mirrored,
            is_double_sided: material.double_sided,
        }
    }

    pub fn spec<'a>(
        self,
        ground_layout: &'a wgpu::BindGroupLayout,
        material_layout: &'a wgpu::BindGroupLayout,
    ) -> PipelineSpec<'a> {
        let (vertex_entry, vertex_buffers) = match self.vertex_stage {
            VertexStage::Rigid => ("vertex_rigid", &VERTEX_BUFFERS[..2]),
            VertexStage::VertexLit => ("vertex_prelit", &VERTEX_BUFFERS[..2]),
            VertexStage::Skinned => ("vertex_skinned", &VERTEX_BUFFERS[..]),
        };
        let fragment_entry = if self.vertex_stage == VertexStage::VertexLit {
            "fragment_prelit"
        } else if self.has_ground_tint {
            "fragment_tinted"
        } else {
            solid_fragment_entry(self.output)
        };
        let blends = self.alpha == AlphaMode::Blend;
        PipelineSpec {
            output: self.output,
            vertex_entry,
            fragment_entry,
            bind_groups: vec![self.has_ground_tint.then_some(ground_layout), Some(material_layout)],
            options: vec![
                ("TEXTURED", self.has_texture),
                ("EMISSIVE_TEXTURED", self.has_emissive_texture),
                ("MORPHED", self.has_morphs),
                ("CUT_OUT", self.alpha == AlphaMode::CutOut),
                ("BLENDED", blends),
                ("GROUND_LINES", self.has_ground_lines),
            ],
            vertex_buffers,
            front_face: if self.is_mirrored { wgpu::FrontFace::Ccw } else { wgpu::FrontFace::Cw },
            culls_back_faces: !self.is_double_sided,
            blends,
            writes_depth: !blends,
        }
    }
}
