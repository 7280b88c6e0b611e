//! A texture that follows an edited image, by uploading only the tiles that have changed.

use std::sync::Arc;

use bytemuck::{Pod, cast_slice};
use engine_assets::Raster;
use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use crate::device::{Gpu, texture_descriptor};

pub struct MirroredImage {
    label: &'static str,
    format: TextureFormat,
    /// How many pixels around it a texel depends on.
    margin: u32,
    uploaded: Option<Uploaded>,
}

struct Uploaded {
    texture: wgpu::Texture,
    /// The image that the texture is up to date with.
    image: Arc<Raster>,
}

impl MirroredImage {
    pub fn new(label: &'static str, format: TextureFormat, margin: u32) -> Self {
        Self { label, format, margin, uploaded: None }
    }

    /// `None` while it has no image.
    pub fn view(&self) -> Option<wgpu::TextureView> {
        Some(self.uploaded.as_ref()?.texture.create_view(&Default::default()))
    }

    /// Has the next update upload every tile.
    pub fn clear(&mut self) {
        self.uploaded = None;
    }

    /// Catches up with an image, and gives how many tiles that took. `texels` converts the area from a first pixel to a
    /// last.
    pub fn update<T: Pod>(
        &mut self,
        gpu: &Gpu,
        image: Option<&Arc<Raster>>,
        texels: impl Fn(&Raster, [UVec2; 2]) -> Vec<T>,
    ) -> usize {
        let old = self.uploaded.take();
        let Some(image) = image else { return 0 };
        let old = old.filter(|old| old.image.size() == image.size());
        let changed = image.tiles_changed_from(old.as_ref().map(|old| &*old.image));
        let texture = match old {
            Some(old) => old.texture,
            None => {
                let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
                gpu.device.create_texture(&texture_descriptor(self.label, image.size().into(), self.format, usage))
            }
        };
        for [first, last] in &changed {
            let first = first.saturating_sub(UVec2::splat(self.margin));
            let last = (last + self.margin).min(image.size() - 1);
            let size = last - first + 1;
            let origin = wgpu::Origin3d { x: first.x, y: first.y, z: 0 };
            let bytes_per_row = Some(size.x * size_of::<T>() as u32);
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
                cast_slice(&texels(image, [first, last])),
                wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() },
                wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            );
        }
        self.uploaded = Some(Uploaded { texture, image: image.clone() });
        changed.len()
    }
}
