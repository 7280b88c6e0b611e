//! Which pipeline a part of a model is drawn with.

use engine_assets::model::{Alpha, Material, Vertex};
use engine_assets::rig::Binding;
use glam::Vec3;
use wgpu::VertexStepMode;

use crate::culling::{GpuInstance, MeshRun};
use crate::feature::DrawContext;
use crate::phase::Output;
use crate::pipeline::{PipelineSpec, solid_fragment_entry, vertex_buffer};
use crate::resources::Resources;
use crate::view::{Quality, ViewMode};

/// The vertices, the instances, and for a skinned model its weights.
const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout<'_>>; 3] = [
    vertex_buffer::<Vertex>(
        VertexStepMode::Vertex,
        &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4, 13 => Float32x2, 14 => Snorm16x4
        ],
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
        match material.drawn_alpha() {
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
    /// Which of the material's maps are read, in the order of [`Material::slots`].
    maps: [bool; 5],
    is_glossy: bool,
    is_emissive: bool,
    is_self_lit: bool,
    /// Whether a cut-out keeps some of a pixel's samples, and not just all or none.
    masks_samples: bool,
    has_morphs: bool,
    sways: bool,
    is_ground: bool,
    has_ground_lines: bool,
    has_ground_tint: bool,
    is_mirrored: bool,
    is_double_sided: bool,
    draws_lines: bool,
}

impl Variant {
    pub fn of(context: &DrawContext<'_>, run: &MeshRun, material: &Material, draws_lines: bool) -> Self {
        let output = context.output();
        let alpha = if draws_lines { AlphaMode::Opaque } else { AlphaMode::of(material) };
        let shading = output.shading().filter(|_| !draws_lines);
        let is_low = shading.is_some_and(|shading| shading.quality == Quality::Low);
        let is_emissive = material.emissive != Vec3::ZERO && !run.flags.is_switched_off && shading.is_some();
        let is_plain = alpha == AlphaMode::Opaque && !material.double_sided && !is_emissive && !material.unlit;
        let is_lit = shading.is_some_and(|shading| shading.mode.is_lit()) && !material.unlit;
        let has_ground_lines = context.shows_ground_lines() && run.flags.is_ground;
        let has_ground_tint = context.shows_ground_tint() && run.tinted_ground.is_some() && !draws_lines;
        let vertex_stage = if run.flags.is_skinned {
            VertexStage::Skinned
        } else if is_low && context.frame.view.mode == ViewMode::Lit && run.flags.is_small && is_plain {
            VertexStage::VertexLit
        } else {
            VertexStage::Rigid
        };
        let is_shaded = is_lit && vertex_stage != VertexStage::VertexLit;
        let [base, emissive, roughness, normal, occlusion] = material.slots().map(|slot| slot.image.is_some());
        // The highlight of a wholly rough surface is too faint to be worth its cost at low quality.
        let is_dull = material.specular <= 0.0 || (is_low && material.roughness >= 0.9 && !roughness);
        let is_glossy = is_shaded && (material.metallic > 0.0 || !is_dull);
        Self {
            output,
            vertex_stage,
            alpha,
            maps: [
                base && (shading.is_some() || alpha == AlphaMode::CutOut),
                emissive && is_emissive,
                roughness && is_glossy,
                normal && is_shaded,
                occlusion && is_shaded,
            ],
            is_glossy,
            is_emissive,
            is_self_lit: material.unlit && shading.is_some_and(|shading| shading.mode.is_lit()),
            masks_samples: alpha == AlphaMode::CutOut
                && shading.is_some()
                && !is_low
                && context.frame.gpu.abilities.sample_masks,
            has_morphs: run.flags.is_skinned && !run.model.rig.morph_offsets.is_empty(),
            sways: run.flags.sways,
            is_ground: run.flags.is_ground,
            has_ground_lines,
            has_ground_tint,
            is_mirrored: run.flags.is_mirrored,
            is_double_sided: material.double_sided,
            draws_lines,
        }
    }

    pub fn spec(self, resources: &Resources) -> PipelineSpec<'_> {
        let (vertex_entry, vertex_buffers) = match self.vertex_stage {
            VertexStage::Rigid => ("vertex_rigid", &VERTEX_BUFFERS[..2]),
            VertexStage::VertexLit => ("vertex_prelit", &VERTEX_BUFFERS[..2]),
            VertexStage::Skinned => ("vertex_skinned", &VERTEX_BUFFERS[..]),
        };
        let blends = self.alpha == AlphaMode::Blend;
        let is_cut_out = self.alpha == AlphaMode::CutOut;
        let maps = ["TEXTURED", "EMISSIVE_MAPPED", "ROUGHNESS_MAPPED", "NORMAL_MAPPED", "OCCLUSION_MAPPED"];
        let mut options = vec![
            ("GLOSSY", self.is_glossy),
            ("EMISSIVE", self.is_emissive),
            ("SELF_LIT", self.is_self_lit),
            // A sheet with holes that is seen from both sides is foliage, or as thin.
            ("TRANSLUCENT", is_cut_out && self.is_double_sided),
            ("CUT_OUT", is_cut_out),
            ("BLENDED", blends),
            ("MORPHED", self.has_morphs),
            ("SWAYS", self.sways),
            ("IS_GROUND", self.is_ground),
            ("GROUND_LINES", self.has_ground_lines),
            ("LINES", self.draws_lines),
        ];
        options.extend(maps.into_iter().zip(self.maps));
        let ground_layout = self.has_ground_tint.then_some(&resources.grounds.bindings.tint_layout);
        PipelineSpec {
            output: self.output,
            vertex_entry,
            fragment_entry: self.fragment_entry(),
            bind_groups: vec![ground_layout, Some(&resources.models.material_layout)],
            options,
            vertex_buffers,
            front_face: if self.is_mirrored { wgpu::FrontFace::Ccw } else { wgpu::FrontFace::Cw },
            culls_back_faces: !self.is_double_sided,
            blends,
            writes_depth: !blends,
            draws_lines: self.draws_lines,
        }
    }

    fn fragment_entry(self) -> &'static str {
        if self.draws_lines {
            "fragment_line"
        } else if self.vertex_stage == VertexStage::VertexLit {
            "fragment_prelit"
        } else if self.has_ground_tint {
            "fragment_tinted"
        } else if self.masks_samples {
            "fragment_masked"
        } else {
            solid_fragment_entry(self.output)
        }
    }
}
