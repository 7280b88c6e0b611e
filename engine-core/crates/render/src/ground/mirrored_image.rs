//! A texture that follows an edited image, by uploading only the tiles that have changed.

use std::sync::Arc;

use bytemuck::{Pod, cast_slice};
use engine_assets::Raster;
use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use crate::device::{Gpu, texture_descriptor};

/// A texture that is written part by part.
pub struct Sheet {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

impl Sheet {
    pub fn new(gpu: &Gpu, label: &'static str, size: UVec2, format: TextureFormat) -> Self {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let texture = gpu.device.create_texture(&texture_descriptor(label, size.into(), format, usage));
        Self { view: texture.create_view(&Default::default()), texture }
    }

    /// Writes the texels from a first to a last.
    pub fn write<T: Pod>(&self, gpu: &Gpu, [first, last]: [UVec2; 2], texels: &[T]) {
        let size = last - first + 1;
        let origin = wgpu::Origin3d { x: first.x, y: first.y, z: 0 };
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() },
            cast_slice(texels),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(size.x * size_of::<T>() as u32), ..Default::default() },
            wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        );
    }

    pub fn bytes(&self) -> usize {
        let texel = self.texture.format().block_copy_size(None).unwrap_or(0);
        self.texture.width() as usize * self.texture.height() as usize * texel as usize
    }
}

/// Some tiles of an image as the areas to upload. All of them are one area, which is far quicker.
pub fn areas_of(tiles: Vec<[UVec2; 2]>, image: &Raster) -> Vec<[UVec2; 2]> {
    if tiles.len() == image.tiles().len() { vec![[UVec2::ZERO, image.size() - 1]] } else { tiles }
}

pub struct MirroredImage {
    label: &'static str,
    format: TextureFormat,
    /// How many pixels around it a texel depends on.
    margin: u32,
    /// The texture, and the image that it is up to date with.
    uploaded: Option<(Sheet, Arc<Raster>)>,
}

impl MirroredImage {
    pub fn new(label: &'static str, format: TextureFormat, margin: u32) -> Self {
        Self { label, format, margin, uploaded: None }
    }

    /// `None` while it has no image.
    pub fn view(&self) -> Option<&wgpu::TextureView> {
        self.uploaded.as_ref().map(|(sheet, _)| &sheet.view)
    }

    pub fn bytes(&self) -> usize {
        self.uploaded.as_ref().map_or(0, |(sheet, _)| sheet.bytes())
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
        let old = old.filter(|(_, old)| old.size() == image.size());
        let changed = image.tiles_changed_from(old.as_ref().map(|(_, old)| &**old));
        let count = changed.len();
        let sheet = old.map_or_else(|| Sheet::new(gpu, self.label, image.size(), self.format), |(sheet, _)| sheet);
        for [first, last] in areas_of(changed, image) {
            let area = [first.saturating_sub(UVec2::splat(self.margin)), (last + self.margin).min(image.size() - 1)];
            sheet.write(gpu, area, &texels(image, area));
        }
        self.uploaded = Some((sheet, image.clone()));
        count
    }
}
