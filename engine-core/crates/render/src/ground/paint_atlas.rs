//! All the paint of one zone in one texture, as pages of four shares each, and then a page for its tint.
//!
//! The shares are filtered like any image, so any number of textures can meet in one pixel.

use std::sync::Arc;

use engine_assets::Raster;
use engine_assets::raster::grid;
use engine_level::terrain::paint::{Meaning, Paint, UNPAINTED, shares_at};
use glam::UVec2;
use wgpu::TextureFormat;

use super::mirrored_image::{Sheet, areas_of};
use crate::device::Gpu;

/// The most pages of shares, which is enough for every texture of a project and those that are built in.
pub const MOST_PAGES: usize = 10;
/// How many pages lie side by side. It is the same in blend.wgsl.
const COLUMNS: u32 = 4;

/// One channel of an image.
#[derive(Clone)]
struct Channel {
    image: Arc<Raster>,
    index: usize,
}

#[derive(Default)]
pub struct PaintAtlas {
    sheet: Option<Sheet>,
    pub page_size: UVec2,
    /// What each page was made from.
    pages: Vec<Vec<Channel>>,
    /// The index of the texture that each share is of.
    pub textures: Vec<usize>,
}

impl PaintAtlas {
    pub fn view(&self) -> Option<&wgpu::TextureView> {
        self.sheet.as_ref().map(|sheet| &sheet.view)
    }

    pub fn bytes(&self) -> usize {
        self.sheet.as_ref().map_or(0, Sheet::bytes)
    }

    pub fn pages_of_shares(&self) -> usize {
        self.textures.len().div_ceil(4)
    }

    pub fn is_tinted(&self) -> bool {
        self.pages.len() > self.pages_of_shares()
    }

    /// Catches up with a zone's paint, and gives how many tiles that took.
    pub fn update(&mut self, gpu: &Gpu, paint: &Paint<Arc<Raster>>) -> usize {
        let layers: Vec<_> = paint.layers().take(MOST_PAGES * 4).collect();
        let channel = |image: &Arc<Raster>, index| Channel { image: image.clone(), index };
        let shares: Vec<_> = layers.iter().map(|(_, image, index)| channel(image, *index)).collect();
        let mut pages: Vec<_> = shares.chunks(4).map(<[_]>::to_vec).collect();
        pages.extend(paint.image_of(Meaning::Tint).map(|image| (0..3).map(|index| channel(image, index)).collect()));

        let count = pages.len() as u32;
        let layout = UVec2::new(count.min(COLUMNS), count.div_ceil(COLUMNS));
        let largest = pages.iter().flatten().map(|channel| channel.image.size()).fold(UVec2::ONE, UVec2::max);
        let page_size = largest.min(gpu.device.limits().max_texture_dimension_2d / layout.max(UVec2::ONE));
        if page_size != self.page_size || pages.len() != self.pages.len() {
            let sheet =
                (count > 0).then(|| Sheet::new(gpu, "ground paint", page_size * layout, TextureFormat::Rgba8Unorm));
            *self = Self { sheet, page_size, ..Self::default() };
        }
        let tiles = pages.iter().enumerate().map(|(index, page)| self.upload(gpu, index, page)).sum();
        self.pages = pages;
        self.textures = layers.iter().map(|(texture, ..)| *texture).collect();
        tiles
    }

    fn upload(&self, gpu: &Gpu, index: usize, page: &[Channel]) -> usize {
        let Some(sheet) = &self.sheet else { return 0 };
        let corner = UVec2::new(index as u32 % COLUMNS, index as u32 / COLUMNS) * self.page_size;
        let (areas, tiles) = self.changed_areas(page, self.pages.get(index).map_or(&[], Vec::as_slice));
        for area in areas {
            sheet.write(gpu, area.map(|pixel| corner + pixel), &self.texels(page, area));
        }
        tiles
    }

    /// The areas in which a page differs from what it was, and how many tiles they are.
    fn changed_areas(&self, page: &[Channel], old: &[Channel]) -> (Vec<[UVec2; 2]>, usize) {
        let whole = (vec![[UVec2::ZERO, self.page_size - 1]], page[0].image.tiles().len());
        if page.len() != old.len() {
            return whole;
        }
        let mut tiles = Vec::new();
        for (new, old) in
            page.iter().zip(old).filter(|(new, old)| new.index != old.index || !Arc::ptr_eq(&new.image, &old.image))
        {
            if new.index != old.index || new.image.size() != self.page_size || old.image.size() != self.page_size {
                return whole;
            }
            tiles.extend(new.image.tiles_changed_from(Some(&old.image)));
        }
        tiles.sort_by_key(|[first, _]| first.to_array());
        tiles.dedup();
        let count = tiles.len();
        let of_full_size = page.iter().find(|channel| channel.image.size() == self.page_size);
        (of_full_size.map(|channel| areas_of(tiles, &channel.image)).unwrap_or_default(), count)
    }

    fn texels(&self, page: &[Channel], [first, last]: [UVec2; 2]) -> Vec<[u8; 4]> {
        let size = last - first + 1;
        let mut texels = vec![[0; 4]; size.element_product() as usize];
        let mut pixels = Vec::new();
        for (slot, Channel { image, index }) in page.iter().enumerate() {
            if image.size() != self.page_size {
                let cells = (self.page_size - 1).max(UVec2::ONE).as_dvec2();
                for (texel, at) in texels.iter_mut().zip(grid(size)) {
                    texel[slot] = (shares_at(image, (first + at).as_dvec2() / cells)[*index] * 255.0 + 0.5) as u8;
                }
                continue;
            }
            if slot == 0 || !Arc::ptr_eq(image, &page[slot - 1].image) {
                pixels = image.region([first, last]);
            }
            for (texel, pixel) in texels.iter_mut().zip(&pixels) {
                texel[slot] = ((pixel[*index] ^ UNPAINTED[*index]) >> 8) as u8;
            }
        }
        texels
    }
}
