//! A feature's shader, and the variants of its pipeline, each compiled when it is first needed.
//!
//! A software driver pays for every instruction of every pixel, so shaders have their options compiled out, through
//! WGSL's `override` constants, and do not branch over them.

use std::collections::HashMap;
use std::hash::Hash;

use wgpu::{ColorWrites, CompareFunction, PrimitiveTopology};

use crate::device::Gpu;
use crate::frame_bindings;
use crate::phase::Output;
use crate::target::{CASCADE_FORMAT, COLOUR_FORMAT, DEPTH_FORMAT};
use crate::view::Quality;

/// Declares bind group 0, and converts colours. Every shader starts with it.
const COMMON_WGSL: &str = include_str!("shaders/common.wgsl");
/// The sky, fog, shadows and the shading of a surface, for a shader to include.
pub const LIGHTING_WGSL: &str = concat!(
    include_str!("shaders/sky_light.wgsl"),
    include_str!("shaders/shadows.wgsl"),
    include_str!("shaders/lighting.wgsl")
);
/// The vertex attributes of a [`GpuInstance`](crate::culling::GpuInstance), for a shader to include.
pub const INSTANCE_WGSL: &str = include_str!("shaders/instance.wgsl");
/// A zone's ground as bind group 1, and the guides that are drawn on it, for a shader to include.
pub const GROUND_WGSL: &str = include_str!("shaders/ground.wgsl");

/// What differs from one pipeline to the next.
pub struct PipelineSpec<'a> {
    pub output: Output,
    pub vertex_entry: &'static str,
    pub fragment_entry: &'static str,
    /// The layouts of the bind groups from 1 on. Group 0 is always the frame's.
    pub bind_groups: Vec<Option<&'a wgpu::BindGroupLayout>>,
    /// The values of the shader's own `override` constants.
    pub options: Vec<(&'static str, bool)>,
    pub vertex_buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub front_face: wgpu::FrontFace,
    /// Whether back faces are left out. Shadow maps keep them, so that a one-sided sheet casts a shadow either way.
    pub culls_back_faces: bool,
    /// Whether it is blended by its alpha over the scene or the picture.
    pub blends: bool,
    /// Whether it writes the scene's depth. It is always tested against that.
    pub writes_depth: bool,
    /// Whether its indices are pairs, each for a line.
    pub draws_lines: bool,
}

impl PipelineSpec<'_> {
    /// An opaque, double-sided pipeline with no vertex buffers, options or bind groups of its own.
    pub fn new(output: Output, vertex_entry: &'static str, fragment_entry: &'static str) -> Self {
        Self {
            output,
            vertex_entry,
            fragment_entry,
            bind_groups: Vec::new(),
            options: Vec::new(),
            vertex_buffers: &[],
            front_face: wgpu::FrontFace::Cw,
            culls_back_faces: false,
            blends: false,
            writes_depth: true,
            draws_lines: false,
        }
    }

    fn colour_targets(&self) -> Vec<Option<wgpu::ColorTargetState>> {
        let (format, write_mask, blends) = match self.output {
            Output::SunShadowMap | Output::LampShadowMap | Output::Prepass => return Vec::new(),
            Output::Scene(_) | Output::SceneColour(_) => (COLOUR_FORMAT, ColorWrites::ALL, self.blends),
            Output::Texture(format) => (format, ColorWrites::ALL, self.blends),
            Output::SelectedMask => (COLOUR_FORMAT, ColorWrites::RED, false),
            Output::HoveredMask => (COLOUR_FORMAT, ColorWrites::GREEN, false),
        };
        let blend = blends.then_some(wgpu::BlendState::ALPHA_BLENDING);
        vec![Some(wgpu::ColorTargetState { format, blend, write_mask })]
    }

    fn depth_state(&self) -> Option<wgpu::DepthStencilState> {
        let state = |format, writes, compare, bias| wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(writes),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias,
        };
        let shadow_bias = wgpu::DepthBiasState { constant: 0, slope_scale: 1.5, clamp: 0.0 };
        match self.output {
            // The camera's depth is reversed, so nearer is greater.
            Output::Scene(_) | Output::Prepass => {
                Some(state(DEPTH_FORMAT, self.writes_depth, CompareFunction::GreaterEqual, Default::default()))
            }
            Output::SunShadowMap => Some(state(CASCADE_FORMAT, true, CompareFunction::Less, shadow_bias)),
            Output::LampShadowMap => Some(state(DEPTH_FORMAT, true, CompareFunction::Less, shadow_bias)),
            Output::SceneColour(_) | Output::SelectedMask | Output::HoveredMask | Output::Texture(_) => None,
        }
    }

    fn primitive_state(&self) -> wgpu::PrimitiveState {
        let culls = self.culls_back_faces && !self.output.is_shadow_map();
        wgpu::PrimitiveState {
            topology: if self.draws_lines { PrimitiveTopology::LineList } else { PrimitiveTopology::TriangleList },
            front_face: self.front_face,
            cull_mode: culls.then_some(wgpu::Face::Back),
            ..Default::default()
        }
    }

    fn constants(&self) -> Vec<(&'static str, f64)> {
        let mut constants: Vec<_> = self.options.iter().map(|&(name, is_on)| (name, f64::from(is_on))).collect();
        if let Some(shading) = self.output.shading() {
            constants.extend([
                ("HIGH_QUALITY", f64::from(shading.quality == Quality::High)),
                ("VIEW_MODE", f64::from(shading.mode as u8)),
                ("LAMPS", f64::from(shading.has_lamps)),
                ("PANORAMA", f64::from(shading.has_panorama)),
                ("FOG", f64::from(shading.has_fog)),
                ("OCCLUSION", f64::from(shading.has_occlusion)),
            ]);
        }
        constants
    }
}

/// The pipelines of one shader, by a key that holds whatever tells them apart.
pub struct Pipelines<Key> {
    label: &'static str,
    gpu: Gpu,
    frame_layout: wgpu::BindGroupLayout,
    shader: wgpu::ShaderModule,
    compiled: HashMap<Key, wgpu::RenderPipeline>,
}

impl<Key: Eq + Hash> Pipelines<Key> {
    /// The shader is common.wgsl, followed by these pieces of source.
    pub fn new(gpu: &Gpu, label: &'static str, sources: &[&str]) -> Self {
        let source = COMMON_WGSL.to_owned() + &sources.concat();
        let shader = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(label),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        Self { label, gpu: gpu.clone(), frame_layout: frame_bindings::layout(gpu), shader, compiled: HashMap::new() }
    }

    /// The pipeline for a key. `describe` is only called the first time.
    pub fn get<'a>(&mut self, key: Key, describe: impl FnOnce() -> PipelineSpec<'a>) -> &wgpu::RenderPipeline {
        self.compiled
            .entry(key)
            .or_insert_with(|| compile(&self.gpu, self.label, &self.shader, &self.frame_layout, &describe()))
    }
}

fn compile(
    gpu: &Gpu,
    feature_label: &str,
    module: &wgpu::ShaderModule,
    frame_layout: &wgpu::BindGroupLayout,
    spec: &PipelineSpec<'_>,
) -> wgpu::RenderPipeline {
    let label = format!("{feature_label}: {}", spec.fragment_entry);
    let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some(&label),
        bind_group_layouts: &[&[Some(frame_layout)], &spec.bind_groups[..]].concat(),
        immediate_size: 0,
    });
    let constants = spec.constants();
    let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    let samples = if let Output::Scene(shading) = spec.output { shading.quality.samples() } else { 1 };
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(&label),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(spec.vertex_entry),
            compilation_options: options.clone(),
            buffers: spec.vertex_buffers,
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(spec.fragment_entry),
            compilation_options: options,
            targets: &spec.colour_targets(),
        }),
        primitive: spec.primitive_state(),
        depth_stencil: spec.depth_state(),
        multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}

/// The layout of a vertex buffer that holds a list of `T`.
pub const fn vertex_buffer<T>(
    step_mode: wgpu::VertexStepMode,
    attributes: &[wgpu::VertexAttribute],
) -> Option<wgpu::VertexBufferLayout<'_>> {
    Some(wgpu::VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes })
}

/// The fragment entry point for an output, in a shader of solid things that has these three.
pub fn solid_fragment_entry(output: Output) -> &'static str {
    match output {
        Output::Scene(_) | Output::SceneColour(_) | Output::Texture(_) => "fragment_lit",
        Output::SunShadowMap | Output::LampShadowMap | Output::Prepass => "fragment_depth",
        Output::SelectedMask | Output::HoveredMask => "fragment_mask",
    }
}
