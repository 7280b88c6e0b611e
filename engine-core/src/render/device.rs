//! A graphics device, with or without a window.

use super::Quality;

/// What to tell somebody who has no graphics driver.
pub const NO_DRIVER: &str = "no graphics driver was found. Install your graphics card's Vulkan or OpenGL driver, \
    or a software one: on Debian and Ubuntu, `sudo apt install mesa-vulkan-drivers libvulkan1`";

#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error("{NO_DRIVER} ({0})")]
    NoDriver(String),
    #[error("a picture of {width} x {height} is past this graphics driver's limit of {limit} pixels a side")]
    TooLarge { width: u32, height: u32, limit: u32 },
    #[error("the graphics driver failed: {0}")]
    Driver(String),
}

/// A device and its queue. Clones share them.
#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: wgpu::AdapterInfo,
}

impl Gpu {
    /// A device with no window. `WGPU_BACKEND` chooses the backend.
    pub fn headless() -> Result<Self, RenderError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|it| RenderError::NoDriver(it.to_string()))?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|it| RenderError::Driver(it.to_string()))?;
        Ok(Self { device, queue, info: adapter.get_info() })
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
        self.device
            .poll(wgpu::PollType::wait_indefinitely())
            .map(drop)
            .map_err(|it| RenderError::Driver(it.to_string()))
    }

    /// A texture of one level and one sample, as a starting point.
    pub(super) fn texture_descriptor(
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureDescriptor<'static> {
        wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        }
    }

    pub(super) fn buffer(&self, usage: wgpu::BufferUsages, contents: &[u8]) -> wgpu::Buffer {
        use wgpu::util::DeviceExt;
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }

    /// Binds resources in the order given, from binding 0.
    pub(super) fn bind(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource<'_>],
    ) -> wgpu::BindGroup {
        let entries = (0..).zip(resources).map(|(binding, it)| wgpu::BindGroupEntry { binding, resource: it.clone() });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries.collect::<Vec<_>>(),
        })
    }
}
