//! Textures that are made of two images, since FBX and OBJ keep apart what glTF packs into the channels of one.

use std::sync::Arc;

use engine_base::content_hash::ContentHash;
use image::RgbaImage;
use image::imageops::{self, FilterType};

use super::Texture;
use crate::image_file::ImageError;

/// What the two images are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// A colour, and an opacity that becomes its alpha.
    ColourAndOpacity,
    MetalAndRoughness,
    /// Glossiness is the opposite of roughness.
    MetalAndGlossiness,
}

/// Two images. One that is absent leaves its channels at their full value.
#[derive(Clone, Debug, PartialEq)]
pub struct Packed<T> {
    pub packing: Packing,
    pub images: [Option<T>; 2],
}

impl Packed<Arc<Texture>> {
    pub(super) fn hash(&self) -> ContentHash {
        let hashes = self.images.iter().map(|image| image.as_ref().map_or(0, |image| image.hash.0));
        ContentHash::of_pieces(hashes.chain([self.packing as u128]).map(u128::to_le_bytes))
    }

    pub(super) fn size(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.images.iter().flatten().map(|image| image.size[axis]).max().unwrap_or(1))
    }

    pub(super) fn decode(&self) -> Result<RgbaImage, ImageError> {
        let [width, height] = self.size();
        let at_full_size = |texture: &Option<Arc<Texture>>| {
            Ok(match texture.as_ref().map(|texture| texture.image()).transpose()? {
                Some(image) if image.dimensions() == (width, height) => image,
                Some(image) => imageops::resize(&image, width, height, FilterType::Triangle),
                None => RgbaImage::from_pixel(width, height, [255; 4].into()),
            })
        };
        let mut packed = at_full_size(&self.images[0])?;
        let second = at_full_size(&self.images[1])?;
        // An opacity map is grey, or else a picture that has an alpha channel of its own.
        let opacity_channel = if second.pixels().any(|pixel| pixel[3] < 255) { 3 } else { 1 };
        for (pixel, other) in packed.pixels_mut().zip(second.pixels()) {
            pixel.0 = match self.packing {
                Packing::ColourAndOpacity => [pixel[0], pixel[1], pixel[2], other[opacity_channel]],
                Packing::MetalAndGlossiness if self.images[1].is_some() => [255, 255 - other[1], pixel[2], 255],
                Packing::MetalAndRoughness | Packing::MetalAndGlossiness => [255, other[1], pixel[2], 255],
            };
        }
        Ok(packed)
    }
}
