//! A graphics device, with or without a window, and short ways to make labelled resources on it.

use std::panic::AssertUnwindSafe;

use bytemuck::Pod;
use engine_base::panic::panic_message;
use wgpu::{BindingType, TextureSampleType};

use crate::backends::try_backends;
use crate::view::Quality;

/// What to tell somebody who has no graphics driver.
pub const NO_DRIVER: &str = if cfg!(target_os = "linux") {
    "no graphics driver was found that works. Install your graphics card's Vulkan or OpenGL driver, or a software \
    one: on Debian and Ubuntu, `sudo apt install mesa-vulkan-drivers libvulkan1`"
} else {
    "no graphics driver was found that works. Install the latest one for your graphics card"
};

/// `ROW_TEXTURE_WIDTH` in common.wgsl.
const ROW_TEXTURE_WIDTH: usize = 2048;

/// Why a picture could not be drawn. The texts that it holds are the driver's own.
#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error("{NO_DRIVER} ({0})")]
    NoDriver(String),
    #[error("a picture of {width} x {height} is past this graphics driver's limit of {limit} pixels a side")]
    TooLarge { width: u32, height: u32, limit: u32 },
    #[error(
        "the graphics card is out of memory. A lower quality, a smaller picture or closing other programs may help"
    )]
    OutOfMemory,
    #[error("the graphics driver failed: {0}")]
    Driver(String),
}

/// A device and its queue. Clones share them.
#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: wgpu::AdapterInfo,
    pub abilities: Abilities,
}

/// What the renderer uses where an adapter has it, and does without elsewhere.
#[derive(Clone, Copy, Debug, Default)]
pub struct Abilities {
    /// Drawing into textures of floats. Without it there is no ambient occlusion and no bloom.
    pub float_targets: bool,
    /// Choosing a pixel's samples in a shader. Without it, the edges of leaves are not anti-aliased.
    pub sample_masks: bool,
}

impl Gpu {
    pub fn new(adapter: &wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let info = adapter.get_info();
        let floats = adapter.get_texture_format_features(wgpu::TextureFormat::Rgba16Float);
        let abilities = Abilities {
            float_targets: floats.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT),
            // The shaders cannot be translated to OpenGL's form of a sample mask.
            sample_masks: info.backend != wgpu::Backend::Gl,
        };
        Self { device, queue, info, abilities }
    }

    /// A device with no window, from the first backend that works.
    pub fn headless() -> Result<Self, RenderError> {
        try_backends(|backends| {
            // wgpu panics over some of the ways in which a driver can fail.
            std::panic::catch_unwind(|| Self::headless_with(backends))
                .unwrap_or_else(|panic| Err(RenderError::Driver(panic_message(&*panic).to_owned())))
        })
    }

    fn headless_with(backends: wgpu::Backends) -> Result<Self, RenderError> {
        let usual = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..usual });
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|error| RenderError::NoDriver(error.to_string()))?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| RenderError::Driver(error.to_string()))?;
        Ok(Self::new(&adapter, device, queue))
    }

    /// Whether the processor does the drawing.
    pub fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    /// The quality to start with.
    pub fn usual_quality(&self) -> Quality {
        if self.is_software() { Quality::Low } else { Quality::High }
    }

    /// Waits until everything submitted has been drawn.
    pub fn finish(&self) -> Result<(), RenderError> {
        // wgpu has no error for a device that is lost during the wait, and panics.
        match std::panic::catch_unwind(AssertUnwindSafe(|| self.device.poll(wgpu::PollType::wait_indefinitely()))) {
            Ok(outcome) => outcome.map(drop).map_err(|error| RenderError::Driver(error.to_string())),
            Err(_) => Err(RenderError::Driver("the device was lost".to_owned())),
        }
    }

    /// Runs some work on this device, and gives as an error what wgpu would otherwise panic for. After an error,
    /// whatever the work has made may be invalid.
    pub fn guarded<T>(&self, work: impl FnOnce() -> T) -> Result<T, RenderError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let [invalid, internal, memory] =
            [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let outcome = work();
        // What could not be made is invalid, so a lack of memory comes with other errors, and is their cause.
        match [memory, internal, invalid].map(|scope| pollster::block_on(scope.pop())) {
            [Some(_), ..] => Err(RenderError::OutOfMemory),
            [_, Some(error), _] | [_, _, Some(error)] => Err(RenderError::Driver(error.to_string())),
            [None, None, None] => Ok(outcome),
        }
    }

    /// Makes a buffer with these contents. wgpu's own `create_buffer_init` panics where the buffer cannot be made.
    pub(crate) fn buffer(&self, label: &str, usage: wgpu::BufferUsages, contents: &[u8]) -> wgpu::Buffer {
        let size = (contents.len() as u64).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT);
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: size > 0 };
        let buffer = self.device.create_buffer(&descriptor);
        // If it cannot be mapped, the device has reported why.
        if size > 0
            && let Ok(mut mapped) = buffer.get_mapped_range_mut(..)
        {
            mapped.slice(..contents.len()).copy_from_slice(contents);
            drop(mapped);
            buffer.unmap();
        }
        buffer
    }

    /// Makes a layout of bindings in the order given, from binding 0, for both vertex and fragment shaders.
    pub(crate) fn bind_group_layout(&self, label: &str, types: &[BindingType]) -> wgpu::BindGroupLayout {
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries: Vec<_> = (0..).zip(types).map(entry).collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
    }

    /// Makes a sampler that filters within and between levels, with a mode for across and one for down.
    pub(crate) fn linear_sampler(&self, label: &str, modes: [wgpu::AddressMode; 2]) -> wgpu::Sampler {
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some(label),
            address_mode_u: modes[0],
            address_mode_v: modes[1],
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        })
    }

    /// Makes a texture to sample, of its mip levels one after another.
    pub(crate) fn filled_texture(
        &self,
        label: &'static str,
        size: [u32; 2],
        format: wgpu::TextureFormat,
        levels: &[&[u8]],
    ) -> wgpu::TextureView {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let mip_level_count = levels.len() as u32;
        let descriptor = wgpu::TextureDescriptor { mip_level_count, ..texture_descriptor(label, size, format, usage) };
        let texture = self.device.create_texture(&descriptor);
        for (mip_level, bytes) in (0..).zip(levels) {
            let size = descriptor.size.mip_level_size(mip_level, descriptor.dimension);
            let bytes_per_row = Some(bytes.len() as u32 / size.height);
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
            self.queue.write_texture(
                wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
                bytes,
                layout,
                size,
            );
        }
        texture.create_view(&Default::default())
    }

    /// Uploads a list, such as the rows of the joints' matrices, as a texture. Any backend can read that in any shader.
    pub(crate) fn row_texture<T: Pod>(
        &self,
        label: &'static str,
        format: wgpu::TextureFormat,
        mut rows: Vec<T>,
    ) -> wgpu::TextureView {
        let width = rows.len().clamp(1, ROW_TEXTURE_WIDTH);
        let height = rows.len().div_ceil(width).clamp(1, self.device.limits().max_texture_dimension_2d as usize);
        rows.resize(width * height, T::zeroed());
        self.filled_texture(label, [width as u32, height as u32], format, &[bytemuck::cast_slice(&rows)])
    }

    /// Binds resources in the order given, from binding 0.
    pub(crate) fn bind_group(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource<'_>],
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources.iter().cloned()).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
    }
}

/// The binding of a uniform buffer.
pub const UNIFORM: BindingType =
    BindingType::Buffer { ty: wgpu::BufferBindingType::Uniform, has_dynamic_offset: false, min_binding_size: None };
/// The binding of a texture that is read through a [`SAMPLER`].
pub const TEXTURE: BindingType = texture_binding(TextureSampleType::Float { filterable: true });
/// The binding of a texture that is read texel by texel.
pub const UNFILTERED_TEXTURE: BindingType = texture_binding(TextureSampleType::Float { filterable: false });
/// The binding of a sampler that filters.
pub const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

/// The binding of a two-dimensional texture with one sample.
pub const fn texture_binding(sample_type: TextureSampleType) -> BindingType {
    BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled: false }
}

/// Describes a texture of one mip level and one sample, as a starting point.
pub fn texture_descriptor(
    label: &'static str,
    size: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}
