//! KTX2 and `.basis` textures. Most hold Basis Universal data, and the rest a GPU's own format.

use std::fmt::Debug;
use std::io::Read;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::RgbaImage;
use image_dds::ImageFormat;
use ktx2::{Format, SupercompressionScheme};

use super::{ImageError, LARGEST_FLAT_SIDE, check_size};

const KTX2_SIGNATURE: &[u8] = b"\xabKTX 20\xbb";

pub fn is_ktx2_or_basis(bytes: &[u8]) -> bool {
    bytes.starts_with(KTX2_SIGNATURE) || bytes.starts_with(b"sB\x13\0")
}

fn damaged(cause: impl Debug) -> ImageError {
    ImageError::DamagedKtx(format!("{cause:?}"))
}

/// The width and height, once they and the size of the unpacked data are known to be within the limits.
pub fn size(bytes: &[u8]) -> Result<[u32; 2], ImageError> {
    let [width, height] = if bytes.starts_with(KTX2_SIGNATURE) {
        let file = ktx2::Reader::new(bytes).map_err(damaged)?;
        let ktx2::Header { pixel_width, pixel_height, .. } = file.header();
        // This is room for a cube map of half floats, and for the padding of a tiny image.
        let most_bytes = u64::from(pixel_width.max(16)).saturating_mul(u64::from(pixel_height.max(16)) * 48);
        if file.levels().any(|level| level.uncompressed_byte_length > most_bytes) {
            return Err(ImageError::DamagedKtx("a level is larger than its pixels could be".to_owned()));
        }
        [pixel_width, pixel_height.max(1)]
    } else {
        Transcoder::new(bytes).map_err(damaged)?.base_dimensions().into()
    };
    if width == 0 || width.max(height) > LARGEST_FLAT_SIDE {
        check_size(width, height, bytes)?;
    }
    Ok([width, height])
}

/// The first image, at full size.
pub fn decode(bytes: &[u8]) -> Result<RgbaImage, ImageError> {
    let [width, height] = size(bytes)?;
    let pixels = if bytes.starts_with(KTX2_SIGNATURE)
        && let file = ktx2::Reader::new(bytes).map_err(damaged)?
        && let Some(image_format) = file.header().format.and_then(plain_format)
    {
        let mut data = first_level(&file)?;
        if image_format == ImageFormat::Bgr8Unorm {
            // The decoder has three channels only in that order.
            data.chunks_exact_mut(3).for_each(<[u8]>::reverse);
        }
        let surface = image_dds::Surface { width, height, depth: 1, layers: 1, mipmaps: 1, image_format, data };
        surface.decode_rgba8().map_err(damaged)?.data
    } else {
        let transcoder = Transcoder::new(bytes).map_err(damaged)?;
        transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(damaged)?
    };
    RgbaImage::from_raw(width, height, pixels).ok_or_else(|| ImageError::DamagedKtx("it is cut short".to_owned()))
}

fn first_level(file: &ktx2::Reader<&[u8]>) -> Result<Vec<u8>, ImageError> {
    let level = file.levels().next().ok_or(ImageError::Empty)?;
    let unpacker: Box<dyn Read> = match file.header().supercompression_scheme {
        None => return Ok(level.data.to_vec()),
        Some(SupercompressionScheme::Zstandard) => {
            Box::new(ruzstd::StreamingDecoder::new(level.data).map_err(damaged)?)
        }
        Some(SupercompressionScheme::ZLIB) => Box::new(flate2::read::ZlibDecoder::new(level.data)),
        Some(other) => return Err(damaged(other)),
    };
    let mut data = Vec::new();
    unpacker.take(level.uncompressed_byte_length).read_to_end(&mut data).map_err(damaged)?;
    Ok(data)
}

/// The formats that a DDS file could hold too. Whether one is sRGB makes no difference to its bytes.
fn plain_format(format: Format) -> Option<ImageFormat> {
    Some(match format {
        Format::R8_UNORM | Format::R8_SRGB => ImageFormat::R8Unorm,
        Format::R8G8_UNORM => ImageFormat::Rg8Unorm,
        Format::R8G8B8_UNORM | Format::R8G8B8_SRGB => ImageFormat::Bgr8Unorm,
        Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB => ImageFormat::Rgba8Unorm,
        Format::B8G8R8A8_UNORM | Format::B8G8R8A8_SRGB => ImageFormat::Bgra8Unorm,
        Format::BC1_RGB_UNORM_BLOCK | Format::BC1_RGB_SRGB_BLOCK => ImageFormat::BC1RgbaUnorm,
        Format::BC1_RGBA_UNORM_BLOCK | Format::BC1_RGBA_SRGB_BLOCK => ImageFormat::BC1RgbaUnorm,
        Format::BC2_UNORM_BLOCK | Format::BC2_SRGB_BLOCK => ImageFormat::BC2RgbaUnorm,
        Format::BC3_UNORM_BLOCK | Format::BC3_SRGB_BLOCK => ImageFormat::BC3RgbaUnorm,
        Format::BC4_UNORM_BLOCK => ImageFormat::BC4RUnorm,
        Format::BC5_UNORM_BLOCK => ImageFormat::BC5RgUnorm,
        Format::BC7_UNORM_BLOCK | Format::BC7_SRGB_BLOCK => ImageFormat::BC7RgbaUnorm,
        _ => return None,
    })
}
