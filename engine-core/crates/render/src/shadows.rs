//! The cascades of shadow maps that the sun or the moon casts into.

use engine_base::space::{facing, yaw_and_pitch};
use glam::dcamera::lh::proj::directx;
use glam::{DMat4, DQuat, DVec3};

use crate::device::{Gpu, texture_descriptor};
use crate::target::CASCADE_FORMAT;
use crate::view::View;

pub const CASCADES: usize = 3;
const RESOLUTION: u32 = 2048;

/// The part of the world that one shadow map covers.
pub struct Cascade {
    /// From positions relative to the eye to the shadow map.
    pub view_projection: DMat4,
    /// How wide a texel is in the world.
    pub texel_size: f64,
    /// Its +Z is the way that the light travels.
    pub rotation: DQuat,
}

/// The cascades of a view, the nearest first. Each is a few times wider than the last.
pub fn cascades(view: &View, towards_light: DVec3) -> [Cascade; CASCADES] {
    // The radius changes in steps, so that shadows do not crawl while the camera zooms.
    let nearest = 1.5_f64.powf((view.focus * 0.9).clamp(6.0, 3000.0).log(1.5).round());
    let (yaw, pitch) = yaw_and_pitch(-towards_light);
    let rotation = facing(yaw, pitch);
    let to_sun_space = rotation.inverse();
    std::array::from_fn(|index| {
        let radius = nearest * 3.4_f64.powi(index as i32);
        let texel_size = 2.0 * radius / f64::from(RESOLUTION);
        let middle = to_sun_space * (view.camera.eye + view.camera.forward() * radius * 0.7);
        // The middle lies on a whole texel, so that shadows do not crawl while the camera moves.
        let middle = (middle / texel_size).round() * texel_size - to_sun_space * view.camera.eye;
        let depth = 2.0 * radius + 200.0;
        let projection = directx::orthographic(-radius, radius, -radius, radius, -depth, depth);
        Cascade {
            view_projection: projection * DMat4::from_translation(-middle) * DMat4::from_quat(to_sun_space),
            texel_size,
            rotation,
        }
    })
}

pub struct ShadowMaps {
    /// All the cascades, to sample.
    pub array: wgpu::TextureView,
    /// Each cascade, to draw into.
    pub layers: [wgpu::TextureView; CASCADES],
}

impl ShadowMaps {
    pub fn full_size(gpu: &Gpu) -> Self {
        Self::new(gpu, RESOLUTION)
    }

    /// Maps of one texel, to bind where no shadow is read.
    pub fn placeholder(gpu: &Gpu) -> Self {
        Self::new(gpu, 1)
    }

    fn new(gpu: &Gpu, side: u32) -> Self {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let mut descriptor = texture_descriptor("shadow maps", [side; 2], CASCADE_FORMAT, usage);
        descriptor.size.depth_or_array_layers = CASCADES as u32;
        let texture = gpu.device.create_texture(&descriptor);
        let layer = |index| wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            base_array_layer: index as u32,
            array_layer_count: Some(1),
            ..Default::default()
        };
        Self {
            array: texture.create_view(&Default::default()),
            layers: std::array::from_fn(|index| texture.create_view(&layer(index))),
        }
    }
}
