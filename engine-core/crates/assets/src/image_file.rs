//! Decoding image files, known by their content rather than their names.

use std::fmt::Display;
use std::io::Cursor;

use engine_base::lfs;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use image_dds::ddsfile::Dds;

const MAX_SIDE: u32 = 16_384;
/// No format here packs more pixels into a byte than a 1-bit PNG of one colour does.
const MAX_PIXELS_PER_BYTE: u64 = 8 * 1032;

/// Why some bytes are not a usable image, or an image cannot be turned into bytes.
#[derive(Debug, thiserror::Error)]
pub enum ImageError {
    #[error("{}", lfs::NOT_FETCHED)]
    LfsPointer,
    #[error("{0:?} images are not supported: use BMP, TGA, PNG, JPEG or DDS")]
    Unsupported(ImageFormat),
    #[error("it is not a whole BMP, TGA, PNG, JPEG or DDS image ({0})")]
    Unrecognised(image::ImageError),
    #[error("the image is damaged ({0})")]
    Damaged(image::ImageError),
    #[error("the DDS texture is damaged or of an unknown kind ({0})")]
    DamagedDds(String),
    #[error("it is {width} x {height} pixels, past the limit of 16,384 a side")]
    TooLarge { width: u32, height: u32 },
    #[error("it has no pixels")]
    Empty,
    #[error("it is cut short: {bytes} bytes cannot hold {width} x {height} pixels")]
    CutShort { bytes: usize, width: u32, height: u32 },
    #[error("the JPEG is cut short")]
    JpegCutShort,
    #[error(transparent)]
    NotEncoded(image::ImageError),
}

/// The format that a file's signature names, or else TGA, which has no signature.
pub fn format_of(bytes: &[u8]) -> ImageFormat {
    image::guess_format(bytes).unwrap_or(ImageFormat::Tga)
}

/// Decodes a BMP, TGA, PNG, JPEG or DDS file. Its size is checked before any memory is taken for its pixels.
pub fn decode(bytes: &[u8]) -> Result<DynamicImage, ImageError> {
    if lfs::is_pointer(bytes) {
        return Err(ImageError::LfsPointer);
    }
    let format = format_of(bytes);
    if format == ImageFormat::Dds {
        return decode_dds(bytes).map(DynamicImage::from);
    }
    if !format.reading_enabled() {
        return Err(ImageError::Unsupported(format));
    }
    let failed = if format == ImageFormat::Tga { ImageError::Unrecognised } else { ImageError::Damaged };
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let decoder = reader.into_decoder().map_err(failed)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height, bytes)?;
    if format == ImageFormat::Jpeg && !is_whole_jpeg(width, height, bytes) {
        return Err(ImageError::JpegCutShort);
    }
    DynamicImage::from_decoder(decoder).map_err(failed)
}

fn check_size(width: u32, height: u32, file: &[u8]) -> Result<(), ImageError> {
    if width.max(height) > MAX_SIDE {
        Err(ImageError::TooLarge { width, height })
    } else if width.min(height) == 0 {
        Err(ImageError::Empty)
    } else if u64::from(width) * u64::from(height) > file.len() as u64 * MAX_PIXELS_PER_BYTE {
        Err(ImageError::CutShort { bytes: file.len(), width, height })
    } else {
        Ok(())
    }
}

/// Whether a JPEG has its end marker, and at least one bit for each block of 8 x 8 pixels.
///
/// The decoder fills in whatever is missing with grey and says nothing, which in a LimTex would pass for ground.
/// `image` cannot turn on its strict mode, which would also refuse whole files that have stray bytes between headers.
fn is_whole_jpeg(width: u32, height: u32, file: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: &[u8] = b"\xff\xd9";
    // Step over the headers, whose thumbnails have end markers of their own.
    let mut at = 2;
    while let Some(&[0xff, marker, high, low]) = file.get(at..at + 4)
        && marker != START_OF_SCAN
    {
        at += if marker == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
    }
    let scans = file.get(at..).unwrap_or_default();
    let blocks = u64::from(width) * u64::from(height) / 64;
    memchr::memmem::find(scans, END_OF_IMAGE).is_some() && scans.len() as u64 * 8 >= blocks
}

/// The first face of a DDS texture, at full size.
fn decode_dds(bytes: &[u8]) -> Result<RgbaImage, ImageError> {
    fn damaged(cause: impl Display) -> ImageError {
        ImageError::DamagedDds(cause.to_string())
    }
    let dds = Dds::read(bytes).map_err(damaged)?;
    let width = dds.header.width;
    let height = dds.header.height;
    check_size(width, height, bytes)?;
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
