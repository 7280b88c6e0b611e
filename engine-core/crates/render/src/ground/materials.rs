//! The materials of the ground that are in use, as the layers of two array textures: colour with height, and normal
//! with roughness.
//!
//! Layers must be of one size, so a smaller material is repeated to fill its own.

use std::sync::{Arc, Weak};

use engine_assets::GroundSurface;
use engine_level::terrain::material::Material;
use image::RgbaImage;
use wgpu::{TextureFormat, TextureUsages};

use crate::device::{Gpu, texture_descriptor};

/// Past this, all materials lose their finest level.
const MOST_BYTES: usize = 400 << 20;
/// What a texel takes in both arrays, with its mipmaps.
const BYTES_A_TEXEL: usize = 11;

pub struct MaterialArrays {
    textures: [wgpu::Texture; 2],
    pub views: [wgpu::TextureView; 2],
    layers: Vec<Weak<GroundSurface>>,
    /// The side of the largest material that the textures were made for.
    largest: u32,
    /// It goes up whenever the textures are made anew.
    pub version: u64,
}

impl MaterialArrays {
    pub fn new(gpu: &Gpu) -> Self {
        Self::with_room(gpu, 1, 1)
    }

    fn with_room(gpu: &Gpu, layers: usize, largest: u32) -> Self {
        // OpenGL would take one layer for a plain texture, and a multiple of six for cubes.
        let mut capacity = layers.next_multiple_of(4);
        capacity += usize::from(capacity.is_multiple_of(6));
        let mut side = largest.min(gpu.device.limits().max_texture_dimension_2d);
        while capacity * (side as usize).pow(2) * BYTES_A_TEXEL > MOST_BYTES {
            side /= 2;
        }
        let textures = [TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgba8Unorm].map(|format| {
            let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
            gpu.device.create_texture(&wgpu::TextureDescriptor {
                size: wgpu::Extent3d { width: side, height: side, depth_or_array_layers: capacity as u32 },
                mip_level_count: side.ilog2() + 1,
                ..texture_descriptor("ground materials", [side; 2], format, usage)
            })
        });
        let views = textures.each_ref().map(|texture| texture.create_view(&Default::default()));
        Self { textures, views, layers: (0..capacity).map(|_| Weak::new()).collect(), largest, version: 0 }
    }

    /// Uploads those of some materials that it does not have.
    pub fn add<'a>(&mut self, gpu: &Gpu, materials: impl Iterator<Item = &'a Material>) {
        let mut missing: Vec<Arc<GroundSurface>> = Vec::new();
        for Material { surface, .. } in materials {
            if self.layer_of(surface).is_none() && !missing.iter().any(|other| Arc::ptr_eq(other, surface)) {
                missing.push(surface.clone());
            }
        }
        let Some(largest) = missing.iter().map(|surface| surface.side()).max() else { return };
        let free = self.layers.iter().filter(|layer| layer.strong_count() == 0).count();
        if largest > self.largest || missing.len() > free {
            missing.extend(self.layers.iter().filter_map(Weak::upgrade));
            let largest = missing.iter().map(|surface| surface.side()).fold(largest, u32::max);
            *self = Self { version: self.version + 1, ..Self::with_room(gpu, missing.len(), largest) };
        }
        let free: Vec<_> = (0..self.layers.len()).filter(|layer| self.layers[*layer].strong_count() == 0).collect();
        for (surface, layer) in missing.iter().zip(free) {
            self.layers[layer] = Arc::downgrade(surface);
            for (texture, levels) in self.textures.iter().zip([&surface.colour, &surface.relief]) {
                upload(gpu, texture, layer as u32, levels);
            }
        }
    }

    pub fn layer_of(&self, surface: &Arc<GroundSurface>) -> Option<usize> {
        self.layers.iter().position(|layer| layer.as_ptr() == Arc::as_ptr(surface))
    }

    /// How many times a material is repeated along a side of its layer.
    pub fn repeats(&self, surface: &GroundSurface) -> u32 {
        (self.textures[0].width() / surface.side()).max(1)
    }
}

fn upload(gpu: &Gpu, texture: &wgpu::Texture, layer: u32, levels: &[RgbaImage]) {
    let levels = &levels[levels.partition_point(|level| level.width() > texture.width())..];
    for mip_level in 0..texture.mip_level_count() {
        let side = texture.width() >> mip_level;
        let own = &levels[(mip_level as usize).min(levels.len() - 1)];
        let repeats = (side / own.width()).max(1) as usize;
        let rows: Vec<u8> = own.chunks(own.width() as usize * 4).flat_map(|row| row.repeat(repeats)).collect();
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                mip_level,
                origin: wgpu::Origin3d { x: 0, y: 0, z: layer },
                ..texture.as_image_copy()
            },
            &rows.repeat(repeats),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(side * 4), ..Default::default() },
            wgpu::Extent3d { width: side, height: side, depth_or_array_layers: 1 },
        );
    }
}
