//! The sun, and the cascades of shadow maps that it casts into.

use engine_base::space::facing;
use glam::dcamera::lh::proj::directx;
use glam::{DMat4, DQuat, DVec3};

use super::target::DEPTH;
use super::{Gpu, View};

pub const CASCADES: usize = 3;
const RESOLUTION: u32 = 2048;

/// Its +Z is the way the light travels: from behind the left shoulder of somebody looking along the world's +Z.
pub fn sun() -> DQuat {
    facing(1.0, 0.72)
}

pub struct Cascade {
    /// From positions relative to the eye.
    pub view_projection: DMat4,
    /// In world units.
    pub texel: f64,
}

/// Nearest first, each a few times wider than the last.
pub fn cascades(view: &View) -> [Cascade; CASCADES] {
    // In steps, so that shadows do not crawl while the camera zooms.
    let nearest = 1.5_f64.powf((view.focus * 0.9).clamp(6.0, 3000.0).log(1.5).round());
    let to_sun_space = sun().inverse();
    std::array::from_fn(|index| {
        let radius = nearest * 3.4_f64.powi(index as i32);
        let texel = 2.0 * radius / f64::from(RESOLUTION);
        let middle = to_sun_space * (view.camera.eye + view.camera.forward() * radius * 0.7);
        // On whole texels of the world, so that they do not crawl while it moves.
        let middle = (middle / texel).round() * texel - to_sun_space * view.camera.eye;
        let depth = 2.0 * radius + 200.0;
        let projection = directx::orthographic(-radius, radius, -radius, radius, -depth, depth);
        Cascade {
            view_projection: projection * DMat4::from_translation(-middle) * DMat4::from_quat(to_sun_space),
            texel,
        }
    })
}

pub fn towards_sun() -> DVec3 {
    sun() * DVec3::NEG_Z
}

pub struct ShadowMaps {
    pub all: wgpu::TextureView,
    pub layers: [wgpu::TextureView; CASCADES],
}

impl ShadowMaps {
    pub fn full_size(gpu: &Gpu) -> Self {
        Self::new(gpu, RESOLUTION)
    }

    /// To bind where no shadow is read.
    pub fn unused(gpu: &Gpu) -> Self {
        Self::new(gpu, 1)
    }

    fn new(gpu: &Gpu, side: u32) -> Self {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let mut descriptor = Gpu::texture_descriptor([side; 2], DEPTH, usage);
        descriptor.size.depth_or_array_layers = CASCADES as u32;
        let texture = gpu.device.create_texture(&descriptor);
        let layer = |index| wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            base_array_layer: index as u32,
            array_layer_count: Some(1),
            ..Default::default()
        };
        Self {
            all: texture.create_view(&Default::default()),
            layers: std::array::from_fn(|it| texture.create_view(&layer(it))),
        }
    }
}
