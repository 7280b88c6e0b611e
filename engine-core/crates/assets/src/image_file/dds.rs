//! DDS textures.

use std::fmt::Display;

use image::RgbaImage;
use image_dds::ddsfile::Dds;

use super::{ImageError, check_size};

fn damaged(cause: impl Display) -> ImageError {
    ImageError::DamagedDds(cause.to_string())
}

/// Reads the header, and checks the size that it gives.
pub fn open(bytes: &[u8]) -> Result<Dds, ImageError> {
    let dds = Dds::read(bytes).map_err(damaged)?;
    check_size(dds.header.width, dds.header.height, bytes)?;
    Ok(dds)
}

/// The first face of a DDS texture, at full size.
pub fn decode(bytes: &[u8]) -> Result<RgbaImage, ImageError> {
    let dds = open(bytes)?;
    let width = dds.header.width;
    let height = dds.header.height;
    let pixels = if dds.header.spf.fourcc.is_some() {
        let image_format = image_dds::dds_image_format(&dds).map_err(|unknown| damaged(format!("{unknown:?}")))?;
        let surface =
            image_dds::Surface { width, height, depth: 1, layers: 1, mipmaps: 1, image_format, data: &dds.data };
        surface.decode_rgba8().map_err(damaged)?.data
    } else {
        decode_masked(bytes, width as usize, height as usize).ok_or_else(|| damaged("it is cut short"))?
    };
    RgbaImage::from_raw(width, height, pixels).ok_or_else(|| damaged("it is cut short"))
}

/// Uncompressed pixels, by the header's bit masks. This covers the Direct3D 8 layouts that `image_dds` lacks.
fn decode_masked(file: &[u8], width: usize, height: usize) -> Option<Vec<u8>> {
    const HAS_ALPHA: u32 = 0x3;
    const HAS_PALETTE: u32 = 0x20;
    const IS_GREY: u32 = 0x2_0000;
    let (header, data) = file.split_at_checked(128)?;
    let [flags, _, bits, red, green, blue, alpha] =
        std::array::from_fn(|field| u32::from_le_bytes(header.as_chunks().0[20 + field]));
    if flags & HAS_PALETTE != 0 {
        let (palette, indices) = data.split_at_checked(256 * 4)?;
        let colours: &[[u8; 4]] = palette.as_chunks().0;
        return Some(indices.get(..width * height)?.iter().flat_map(|&index| colours[usize::from(index)]).collect());
    }
    let size = bits as usize / 8;
    if !(1..=4).contains(&size) {
        return None;
    }
    let [red, green, blue] = if flags & IS_GREY != 0 { [red; 3] } else { [red, green, blue] };
    let masks = [red, green, blue, if flags & HAS_ALPHA != 0 { alpha } else { 0 }];
    let pixels = data.get(..width * height * size)?.chunks_exact(size).flat_map(|bytes| {
        let pixel = bytes.iter().rev().fold(0, |pixel, &byte| pixel << 8 | u32::from(byte));
        masks.map(|mask| if mask == 0 { 255 } else { (u64::from(pixel & mask) * 255 / u64::from(mask)) as u8 })
    });
    Some(pixels.collect())
}
