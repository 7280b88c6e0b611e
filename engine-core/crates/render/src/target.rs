//! The picture that frames are drawn into.

use std::sync::OnceLock;

use image::RgbaImage;
use wgpu::{TextureFormat, TextureUsages};

use crate::device::{Gpu, RenderError, texture_descriptor};
use crate::view::Quality;

/// The format of the picture. It holds gamma-space values, which is what egui expects of a texture.
pub const COLOUR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// The depth of the sun's shadow maps is linear, so 16 bits will do.
pub const CASCADE_FORMAT: TextureFormat = TextureFormat::Depth16Unorm;
/// How many halvings of the picture bloom is blurred over.
const BLOOM_LEVELS: u32 = 6;

/// A picture, with the other attachments that drawing it takes.
pub struct Target {
    pub size: [u32; 2],
    pub quality: Quality,
    /// The finished picture.
    pub colour: wgpu::TextureView,
    pub(crate) multisampled: Option<wgpu::TextureView>,
    pub(crate) depth: wgpu::TextureView,
    /// The depth of the prepass, at high quality.
    pub(crate) prepass_depth: Option<wgpu::TextureView>,
    /// It is made when a river first comes into view.
    water_depth: OnceLock<wgpu::TextureView>,
    /// It is there at high quality, if the adapter can draw into it.
    pub(crate) effects: Option<EffectTextures>,
    /// Where the outlined objects are: red for selected, green for hovered.
    pub(crate) outline_mask: wgpu::TextureView,
}

/// What ambient occlusion and bloom work in. Each is half the picture's size or less.
pub(crate) struct EffectTextures {
    pub raw_occlusion: wgpu::TextureView,
    pub occlusion: wgpu::TextureView,
    /// Each is half the size of the one before.
    pub bloom: Vec<wgpu::TextureView>,
}

impl EffectTextures {
    fn new(gpu: &Gpu, picture_size: [u32; 2]) -> Self {
        let texture = |label, halvings: u32, format| {
            let size = picture_size.map(|side| side.div_ceil(1 << halvings));
            sampled_attachment(gpu, label, size, format)
        };
        Self {
            raw_occlusion: texture("raw occlusion", 1, TextureFormat::Rg16Float),
            occlusion: texture("occlusion", 1, TextureFormat::R8Unorm),
            bloom: (1..=BLOOM_LEVELS).map(|halvings| texture("bloom", halvings, TextureFormat::Rgba16Float)).collect(),
        }
    }
}

impl Target {
    pub fn new(gpu: &Gpu, size: [u32; 2], quality: Quality) -> Result<Self, RenderError> {
        let limit = gpu.device.limits().max_texture_dimension_2d;
        let size = size.map(|side| side.max(1));
        let [width, height] = size;
        if width.max(height) > limit {
            return Err(RenderError::TooLarge { width, height, limit });
        }
        let attachment = |label, format, sample_count, usage| {
            let descriptor = texture_descriptor(label, size, format, TextureUsages::RENDER_ATTACHMENT | usage);
            gpu.device
                .create_texture(&wgpu::TextureDescriptor { sample_count, ..descriptor })
                .create_view(&Default::default())
        };
        let samples = quality.samples();
        let is_high = quality == Quality::High;
        let depth_usage = if is_high { TextureUsages::empty() } else { TextureUsages::TEXTURE_BINDING };
        gpu.guarded(|| Self {
            size,
            quality,
            colour: attachment("picture", COLOUR_FORMAT, 1, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC),
            multisampled: (samples > 1)
                .then(|| attachment("multisampled picture", COLOUR_FORMAT, samples, TextureUsages::empty())),
            depth: attachment("depth", DEPTH_FORMAT, samples, depth_usage),
            prepass_depth: is_high.then(|| sampled_attachment(gpu, "prepass depth", size, DEPTH_FORMAT)),
            water_depth: OnceLock::new(),
            effects: (is_high && gpu.abilities.float_targets).then(|| EffectTextures::new(gpu, size)),
            outline_mask: sampled_attachment(gpu, "outline mask", size, COLOUR_FORMAT),
        })
    }

    /// The depth of all that is solid, with one sample a pixel, for a shader to read.
    pub(crate) fn solid_depth(&self) -> &wgpu::TextureView {
        self.prepass_depth.as_ref().unwrap_or(&self.depth)
    }

    /// The depth of the nearest water.
    pub(crate) fn water_depth(&self, gpu: &Gpu) -> &wgpu::TextureView {
        self.water_depth.get_or_init(|| sampled_attachment(gpu, "water depth", self.size, DEPTH_FORMAT))
    }

    pub fn aspect(&self) -> f64 {
        f64::from(self.size[0]) / f64::from(self.size[1])
    }

    /// Waits for the frame, and copies it back.
    pub fn read(&self, gpu: &Gpu) -> Result<RgbaImage, RenderError> {
        gpu.guarded(|| self.copy_back(gpu))?
    }

    fn copy_back(&self, gpu: &Gpu) -> Result<RgbaImage, RenderError> {
        let failed = |error: &dyn std::fmt::Display| RenderError::Driver(error.to_string());
        let [width, height] = self.size;
        let row_bytes = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("picture read back"),
            size: u64::from(row_bytes) * u64::from(height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
        let texture = self.colour.texture();
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        gpu.queue.submit([encoder.finish()]);
        // A failure to map shows again, with its cause, when the range is asked for.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        gpu.finish()?;
        let mapped = buffer.get_mapped_range(..).map_err(|error| failed(&error))?;
        let pixels = mapped.chunks(row_bytes as usize).flat_map(|row| &row[..width as usize * 4]).copied().collect();
        RgbaImage::from_raw(width, height, pixels).ok_or_else(|| failed(&"the picture came back short"))
    }
}

/// Makes a texture with one sample a pixel, which one pass draws into and a later one reads.
pub fn sampled_attachment(gpu: &Gpu, label: &'static str, size: [u32; 2], format: TextureFormat) -> wgpu::TextureView {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    gpu.device.create_texture(&texture_descriptor(label, size, format, usage)).create_view(&Default::default())
}
