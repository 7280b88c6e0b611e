//! Decoding image files, known by their content rather than their names.

use std::io::Cursor;

use engine_base::lfs;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use image_dds::ddsfile::Dds;

const MAX_SIDE: u32 = 16_384;
/// No format here packs more pixels into a byte than a 1-bit PNG of one colour does.
const MOST_PIXELS_PER_BYTE: u64 = 8 * 1032;

pub fn decode(bytes: &[u8]) -> Result<DynamicImage, String> {
    if lfs::is_pointer(bytes) {
        return Err(lfs::NOT_FETCHED.to_owned());
    }
    // TGA has no signature.
    let format = image::guess_format(bytes).unwrap_or(ImageFormat::Tga);
    if format == ImageFormat::Dds {
        return decode_dds(bytes).map(DynamicImage::from);
    }
    if !format.reading_enabled() {
        return Err(format!("{format:?} images are not supported: use BMP, TGA, PNG, JPEG or DDS"));
    }
    let failed = |error: image::ImageError| match format {
        ImageFormat::Tga => format!("it is not a whole BMP, TGA, PNG, JPEG or DDS image ({error})"),
        _ => format!("the image is damaged ({error})"),
    };
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let decoder = reader.into_decoder().map_err(failed)?;
    check_size(decoder.dimensions(), bytes)?;
    if format == ImageFormat::Jpeg && !is_whole_jpeg(bytes, decoder.dimensions()) {
        return Err("the JPEG is cut short".to_owned());
    }
    DynamicImage::from_decoder(decoder).map_err(failed)
}

fn check_size((width, height): (u32, u32), file: &[u8]) -> Result<(), String> {
    if width.max(height) > MAX_SIDE {
        Err(format!("it is {width} x {height} pixels, past the limit of 16,384 a side"))
    } else if width.min(height) == 0 {
        Err("it has no pixels".to_owned())
    } else if u64::from(width) * u64::from(height) > file.len() as u64 * MOST_PIXELS_PER_BYTE {
        Err(format!("it is cut short: {} bytes cannot hold {width} x {height} pixels", file.len()))
    } else {
        Ok(())
    }
}

/// The decoder fills in whatever is missing with grey, and says nothing.
fn is_whole_jpeg(bytes: &[u8], (width, height): (u32, u32)) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    // Step over the headers, whose thumbnails have end markers of their own.
    let mut at = 2;
    while let Some(&[0xff, marker, high, low]) = bytes.get(at..at + 4).filter(|it| it[1] != START_OF_SCAN) {
        at += if marker == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
    }
    let scans = bytes.get(at..).unwrap_or_default();
    let blocks_of_at_least_a_bit = u64::from(width) * u64::from(height) / 64;
    memchr::memmem::find(scans, b"\xff\xd9").is_some() && scans.len() as u64 * 8 >= blocks_of_at_least_a_bit
}

/// The first face at full size.
fn decode_dds(bytes: &[u8]) -> Result<RgbaImage, String> {
    let damaged = |error: &dyn std::fmt::Display| format!("the DDS texture is damaged or of an unknown kind ({error})");
    let dds = Dds::read(bytes).map_err(|error| damaged(&error))?;
    let (width, height) = (dds.header.width, dds.header.height);
    check_size((width, height), bytes)?;
    let pixels = match (&dds.header.spf.fourcc, dds.header.spf.rgb_bit_count) {
        (None, _) => {
            decode_masked(bytes, width as usize, height as usize).ok_or_else(|| damaged(&"it is cut short"))?
        }
        (Some(_), _) => {
            let image_format = image_dds::dds_image_format(&dds).map_err(|unknown| damaged(&format!("{unknown:?}")))?;
            let surface =
                image_dds::Surface { width, height, depth: 1, layers: 1, mipmaps: 1, image_format, data: &dds.data };
            surface.decode_rgba8().map_err(|error| damaged(&error))?.data
        }
    };
    RgbaImage::from_raw(width, height, pixels).ok_or_else(|| damaged(&"it is cut short"))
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
    let size = Some(bits as usize / 8).filter(|size| (1..=4).contains(size))?;
    let [red, green, blue] = if flags & IS_GREY != 0 { [red; 3] } else { [red, green, blue] };
    let masks = [red, green, blue, if flags & HAS_ALPHA != 0 { alpha } else { 0 }];
    let pixels = data.get(..width * height * size)?.chunks_exact(size).flat_map(|bytes| {
        let pixel = bytes.iter().rev().fold(0, |pixel, &byte| pixel << 8 | u32::from(byte));
        masks.map(|mask| if mask == 0 { 255 } else { (u64::from(pixel & mask) * 255 / u64::from(mask)) as u8 })
    });
    Some(pixels.collect())
}
