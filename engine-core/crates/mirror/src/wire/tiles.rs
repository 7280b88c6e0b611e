//! The tiles of a terrain image as bytes.
//!
//! Each pixel is written as its difference from the one before, and each byte of each channel has a plane of its own.
//! Heights and paint change slowly and leave channels unused, so that compresses well.

use engine_assets::Raster;
use engine_assets::raster::{Pixel, Tile};
use glam::UVec2;
use image::ColorType;
use serde::{Deserialize, Serialize};

use super::packing::{pack, unpack};

/// All that an image is besides its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImageForm {
    pub size: [u32; 2],
    pub is_grey: bool,
    pub has_alpha: bool,
    pub is_16_bit: bool,
}

impl ImageForm {
    pub fn of(image: &Raster) -> Self {
        let size = image.size().into();
        Self { size, is_grey: image.is_grey(), has_alpha: image.has_alpha(), is_16_bit: image.is_16_bit() }
    }

    pub fn pixel_count(self) -> u64 {
        UVec2::from(self.size).as_u64vec2().element_product()
    }

    /// A black image of this form, which must have pixels.
    pub fn blank(self) -> Raster {
        let colour = match (self.is_grey, self.has_alpha, self.is_16_bit) {
            (true, false, false) => ColorType::L8,
            (true, false, true) => ColorType::L16,
            (true, true, false) => ColorType::La8,
            (true, true, true) => ColorType::La16,
            (false, false, false) => ColorType::Rgb8,
            (false, false, true) => ColorType::Rgb16,
            (false, true, false) => ColorType::Rgba8,
            (false, true, true) => ColorType::Rgba16,
        };
        Raster::filled(self.size.into(), colour, Pixel::default())
    }

    /// The image in a file, if it can be read and has this form.
    pub fn decode(self, file: &[u8]) -> Option<Raster> {
        // Decoders are other people's code, fed with anybody's files.
        let image = std::panic::catch_unwind(|| Raster::decode(file).ok()).ok()??;
        (Self::of(&image) == self).then_some(image)
    }

    /// The first and the last pixel of a tile, if there is one at this index.
    pub fn tile_area(self, index: usize) -> Option<[UVec2; 2]> {
        let size = UVec2::from(self.size);
        let tiles = size.map(|side| side.div_ceil(Tile::SIDE));
        let index = u32::try_from(index).ok()?;
        let row = index.checked_div(tiles.x).filter(|row| *row < tiles.y)?;
        let first = UVec2::new(index % tiles.x, row) * Tile::SIDE;
        Some([first, (first + Tile::SIDE).min(size) - 1])
    }

    /// The most bytes that a tile takes when it is packed, if there is one at this index.
    pub fn largest_packed(self, index: usize) -> Option<usize> {
        let [first, last] = self.tile_area(index)?;
        Some((last - first + 1).element_product() as usize * size_of::<Pixel>() + 1)
    }

    /// The packed pixels of one tile of an image of this form.
    pub fn pack_tile(self, image: &Raster, index: usize) -> Vec<u8> {
        let pixels = self.tile_area(index).map(|area| image.region(area)).unwrap_or_default();
        let count = pixels.len();
        let mut planes = vec![0; size_of_val(&pixels[..])];
        let mut before = Pixel::default();
        for (at, pixel) in pixels.into_iter().enumerate() {
            let pixel = self.against_red(pixel, u16::wrapping_sub);
            for channel in 0..4 {
                let [low, high] = pixel[channel].wrapping_sub(before[channel]).to_le_bytes();
                planes[2 * channel * count + at] = low;
                planes[(2 * channel + 1) * count + at] = high;
            }
            before = pixel;
        }
        pack(&planes)
    }

    /// Combines green and blue with red in a grey image, where they mostly repeat it.
    fn against_red(self, pixel: Pixel, combine: fn(u16, u16) -> u16) -> Pixel {
        let [red, green, blue, alpha] = pixel;
        if self.is_grey { [red, combine(green, red), combine(blue, red), alpha] } else { pixel }
    }

    /// Puts a packed tile into an image of this form. `None` if it is not one of its tiles.
    pub fn unpack_tile(self, image: &mut Raster, index: usize, packed: &[u8]) -> Option<()> {
        let [first, last] = self.tile_area(index)?;
        let count = (last - first + 1).element_product() as usize;
        let length = count * size_of::<Pixel>();
        let planes = unpack(packed, length).filter(|planes| planes.len() == length)?;
        let mut pixels = Vec::with_capacity(count);
        let mut pixel = Pixel::default();
        for at in 0..count {
            for (channel, value) in pixel.iter_mut().enumerate() {
                let difference = [planes[2 * channel * count + at], planes[(2 * channel + 1) * count + at]];
                *value = value.wrapping_add(u16::from_le_bytes(difference));
            }
            pixels.push(self.against_red(pixel, u16::wrapping_add));
        }
        let width = last.x - first.x + 1;
        image.update([first, last], |at, _| pixels[((at.y - first.y) * width + at.x - first.x) as usize]);
        Some(())
    }
}
