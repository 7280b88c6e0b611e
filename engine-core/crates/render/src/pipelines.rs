//! Bind group layouts, and each variant of the shaders, compiled when it is first needed.

use std::collections::HashMap;

use engine_assets::model::Vertex;
use engine_assets::rig::Binding;
use wgpu::{BindingType, CompareFunction, ShaderStages, TextureSampleType, TextureViewDimension, VertexStepMode};

use super::speck::SpeckCorner;
use super::target::{COLOUR, DEPTH};
use super::visible::GpuInstance;
use super::{Gpu, Quality};

const SOURCE: &str = concat!(
    include_str!("shaders/common.wgsl"),
    include_str!("shaders/sky.wgsl"),
    include_str!("shaders/ground.wgsl"),
    include_str!("shaders/model.wgsl"),
    include_str!("shaders/relief.wgsl"),
    include_str!("shaders/speck.wgsl"),
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pass {
    Colour(Quality),
    Shadow,
    Selected,
    Hovered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Coverage {
    Opaque,
    CutOut,
    Blend,
}

/// Where the vertices come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Rigid,
    /// The same, but lit at its vertices.
    Small,
    Skinned,
    /// Of ground that has no model.
    Chunk,
    Speck,
}

/// A software driver pays for every instruction of every pixel, so features are compiled out, not branched over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub pass: Pass,
    pub coverage: Coverage,
    pub textured: bool,
    pub glow_textured: bool,
    pub form: Form,
    pub overlay: bool,
    pub guides: bool,
    pub mirrored: bool,
    pub double_sided: bool,
}

impl Variant {
    /// Opaque, and with nothing extra.
    pub fn plain(pass: Pass, form: Form) -> Self {
        let (textured, glow_textured, overlay, guides, mirrored, double_sided) = Default::default();
        Self {
            pass,
            coverage: Coverage::Opaque,
            textured,
            glow_textured,
            form,
            overlay,
            guides,
            mirrored,
            double_sided,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Program {
    Model(Variant),
    Sky(Quality),
    Outline,
}

pub struct Pipelines {
    pub frame_layout: wgpu::BindGroupLayout,
    pub material_layout: wgpu::BindGroupLayout,
    pub ground_layout: wgpu::BindGroupLayout,
    pub outline_layout: wgpu::BindGroupLayout,
    scene_shader: wgpu::ShaderModule,
    outline_shader: wgpu::ShaderModule,
    compiled: HashMap<Program, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = |types: &[BindingType]| {
            let visibility = ShaderStages::VERTEX_FRAGMENT;
            let entries = (0..).zip(types).map(|(binding, &ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty,
                count: None,
            });
            gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &entries.collect::<Vec<_>>(),
            })
        };
        let shader = |source: &'static str| {
            gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(source.into()),
            })
        };
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let floats = |filterable| texture(TextureSampleType::Float { filterable }, TextureViewDimension::D2);
        let shadows = texture(TextureSampleType::Depth, TextureViewDimension::D2Array);
        let heights = texture(TextureSampleType::Uint, TextureViewDimension::D2);
        let samplers = [BindingType::Sampler(wgpu::SamplerBindingType::Filtering); 2];
        Self {
            ground_layout: layout(&[&[uniform, heights][..], &[floats(true); 8], &samplers].concat()),
            frame_layout: layout(&[
                uniform,
                floats(false),
                shadows,
                BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
            ]),
            material_layout: layout(&[
                uniform,
                floats(true),
                floats(true),
                BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            ]),
            outline_layout: layout(&[floats(false)]),
            scene_shader: shader(SOURCE),
            outline_shader: shader(include_str!("shaders/outline.wgsl")),
            compiled: HashMap::new(),
        }
    }

    pub fn get(&mut self, gpu: &Gpu, program: Program) -> &wgpu::RenderPipeline {
        if !self.compiled.contains_key(&program) {
            let pipeline = self.compile(gpu, self.recipe(program));
            self.compiled.insert(program, pipeline);
        }
        &self.compiled[&program]
    }

    fn recipe(&self, program: Program) -> Recipe<'_> {
        let full_screen = |shader, layout, fragment| Recipe {
            shader,
            layouts: vec![Some(layout)],
            entry_points: ("full_screen", fragment),
            constants: Vec::new(),
            buffers: &[],
            primitive: wgpu::PrimitiveState::default(),
            depth: None,
            colour: Some(COLOUR.into()),
            samples: 1,
        };
        match program {
            Program::Model(variant) => self.model_recipe(variant),
            Program::Sky(quality) => Recipe {
                constants: vec![("HIGH_QUALITY", f64::from(quality == Quality::High))],
                depth: Some(depth_state(false, CompareFunction::GreaterEqual)),
                samples: quality.samples(),
                ..full_screen(&self.scene_shader, &self.frame_layout, "draw_sky")
            },
            Program::Outline => Recipe {
                colour: Some(wgpu::ColorTargetState { blend: Some(wgpu::BlendState::ALPHA_BLENDING), ..COLOUR.into() }),
                ..full_screen(&self.outline_shader, &self.outline_layout, "draw_outline")
            },
        }
    }

    fn model_recipe(&self, variant: Variant) -> Recipe<'_> {
        const BUFFERS: [Option<wgpu::VertexBufferLayout<'_>>; 4] = [
            layout::<Vertex>(
                VertexStepMode::Vertex,
                &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4],
            ),
            layout::<GpuInstance>(
                VertexStepMode::Instance,
                &wgpu::vertex_attr_array![4 => Float32x4, 5 => Float32x4, 6 => Float32x4, 7 => Float32x4],
            ),
            layout::<Binding>(
                VertexStepMode::Vertex,
                &wgpu::vertex_attr_array![8 => Uint32x4, 9 => Float32x4, 10 => Float32x3, 11 => Float32x3],
            ),
            layout::<SpeckCorner>(
                VertexStepMode::Vertex,
                &wgpu::vertex_attr_array![0 => Float32x3, 1 => Unorm8x4, 2 => Unorm8x4, 3 => Snorm8x4],
            ),
        ];
        let (blends, is_chunk) = (variant.coverage == Coverage::Blend, variant.form == Form::Chunk);
        let on_model = [if variant.overlay { "shade_under_overlay" } else { "shade" }, "cast_shadow", "mark"];
        let (vertex, buffers, [shade, cast, mark]) = match variant.form {
            Form::Rigid => ("place_rigid", &BUFFERS[..2], on_model),
            Form::Small => ("place_small", &BUFFERS[..2], ["shade_small"; 3]),
            Form::Skinned => ("place_skinned", &BUFFERS[..3], on_model),
            Form::Chunk => ("place_chunk", &BUFFERS[1..2], ["shade_chunk", "cast_chunk_shadow", "mark_chunk"]),
            Form::Speck => ("place_speck", &BUFFERS[3..], ["shade_speck", "cast_speck_shadow", "mark_speck"]),
        };
        let mut layouts = vec![Some(&self.frame_layout), (is_chunk || variant.overlay).then_some(&self.ground_layout)];
        layouts.extend(
            matches!(variant.form, Form::Rigid | Form::Small | Form::Skinned).then_some(Some(&self.material_layout)),
        );

        let channel = |write_mask| Some(wgpu::ColorTargetState { write_mask, ..COLOUR.into() });
        let (fragment, colour, depth, samples) = match variant.pass {
            Pass::Colour(quality) => {
                let colour = wgpu::ColorTargetState {
                    blend: blends.then_some(wgpu::BlendState::ALPHA_BLENDING),
                    ..COLOUR.into()
                };
                (shade, Some(colour), Some(depth_state(!blends, CompareFunction::GreaterEqual)), quality.samples())
            }
            Pass::Shadow => {
                let bias = wgpu::DepthBiasState { constant: 0, slope_scale: 1.5, clamp: 0.0 };
                (cast, None, Some(wgpu::DepthStencilState { bias, ..depth_state(true, CompareFunction::Less) }), 1)
            }
            Pass::Selected => (mark, channel(wgpu::ColorWrites::RED), None, 1),
            Pass::Hovered => (mark, channel(wgpu::ColorWrites::GREEN), None, 1),
        };
        let flags = [
            ("TEXTURED", variant.textured),
            ("GLOW_TEXTURED", variant.glow_textured),
            ("CUT_OUT", variant.coverage == Coverage::CutOut),
            ("BLENDED", blends),
            ("GUIDES", variant.guides),
            ("OVERLAY", variant.overlay),
            ("HIGH_QUALITY", variant.pass == Pass::Colour(Quality::High)),
        ];
        Recipe {
            shader: &self.scene_shader,
            layouts,
            entry_points: (vertex, fragment),
            constants: flags.map(|(name, is_on)| (name, f64::from(is_on))).to_vec(),
            buffers,
            primitive: wgpu::PrimitiveState {
                front_face: if variant.mirrored { wgpu::FrontFace::Ccw } else { wgpu::FrontFace::Cw },
                // A one-sided sheet still casts a shadow when the sun is behind it.
                cull_mode: (!variant.double_sided && variant.pass != Pass::Shadow).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth,
            colour,
            samples,
        }
    }

    fn compile(&self, gpu: &Gpu, recipe: Recipe<'_>) -> wgpu::RenderPipeline {
        let layout =
            wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: &recipe.layouts, immediate_size: 0 };
        let options = wgpu::PipelineCompilationOptions { constants: &recipe.constants, ..Default::default() };
        let targets: Vec<_> = recipe.colour.into_iter().map(Some).collect();
        let (module, (vertex, fragment)) = (recipe.shader, recipe.entry_points);
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(&gpu.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: options.clone(),
                buffers: recipe.buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: options,
                targets: &targets,
            }),
            primitive: recipe.primitive,
            depth_stencil: recipe.depth,
            multisample: wgpu::MultisampleState { count: recipe.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

/// What differs from one pipeline to the next.
struct Recipe<'a> {
    shader: &'a wgpu::ShaderModule,
    layouts: Vec<Option<&'a wgpu::BindGroupLayout>>,
    /// Vertex, then fragment.
    entry_points: (&'static str, &'static str),
    constants: Vec<(&'static str, f64)>,
    buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    primitive: wgpu::PrimitiveState,
    depth: Option<wgpu::DepthStencilState>,
    colour: Option<wgpu::ColorTargetState>,
    samples: u32,
}

const fn layout<T>(
    step_mode: VertexStepMode,
    attributes: &[wgpu::VertexAttribute],
) -> Option<wgpu::VertexBufferLayout<'_>> {
    Some(wgpu::VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes })
}

fn depth_state(writes: bool, compare: CompareFunction) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH,
        depth_write_enabled: Some(writes),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}
