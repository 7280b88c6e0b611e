//! Decoding image files, known by their content rather than their names.

mod dds;
mod ktx;

use std::io::Cursor;

use engine_base::lfs;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

/// The extensions of the image files that can be read, in lower case and without the dot.
pub const EXTENSIONS: &[&str] =
    &["png", "jpg", "jpeg", "tga", "webp", "ktx2", "basis", "dds", "bmp", "tif", "tiff", "gif"];
const FORMAT_NAMES: &str = "PNG, JPEG, TGA, WebP, KTX2, Basis, DDS, BMP, TIFF or GIF";

const MAX_SIDE: u32 = 16_384;
/// The longest side of an image that may be next to nothing in its file, in the formats that allow that.
const LARGEST_FLAT_SIDE: u32 = 4096;
/// Apart from those, no format here packs more pixels into a byte than a 1-bit PNG of one colour does.
const MAX_PIXELS_PER_BYTE: u64 = 8 * 1032;

/// Why some bytes are not a usable image, or an image cannot be turned into bytes.
#[derive(Debug, thiserror::Error)]
pub enum ImageError {
    #[error("{}", lfs::NOT_FETCHED)]
    LfsPointer,
    #[error("{0:?} images are not supported: use {FORMAT_NAMES}")]
    Unsupported(ImageFormat),
    #[error("it is not a whole {FORMAT_NAMES} image ({0})")]
    Unrecognised(image::ImageError),
    #[error("the image is damaged ({0})")]
    Damaged(image::ImageError),
    #[error("the DDS texture is damaged or of an unknown kind ({0})")]
    DamagedDds(String),
    #[error("the KTX2 or Basis texture is damaged or of an unknown kind ({0})")]
    DamagedKtx(String),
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

/// Decodes an image file. Its size is checked before any memory is taken for its pixels.
pub fn decode(bytes: &[u8]) -> Result<DynamicImage, ImageError> {
    if ktx::is_ktx2_or_basis(bytes) {
        return ktx::decode(bytes).map(DynamicImage::from);
    }
    match format_of(bytes) {
        ImageFormat::Dds => dds::decode(bytes).map(DynamicImage::from),
        format => DynamicImage::from_decoder(open(bytes, format)?).map_err(|cause| failure(format, cause)),
    }
}

/// Decodes an image, and turns it as its file says that it is to be shown.
pub fn decode_upright(bytes: &[u8]) -> Result<DynamicImage, ImageError> {
    let mut image = decode(bytes)?;
    let format = format_of(bytes);
    if format != ImageFormat::Dds && !ktx::is_ktx2_or_basis(bytes) {
        image.apply_orientation(open(bytes, format)?.orientation().map_err(|cause| failure(format, cause))?);
    }
    Ok(image)
}

/// An image's width and height. It refuses most files that are cut short, without the cost of decoding them.
pub fn inspect(bytes: &[u8]) -> Result<[u32; 2], ImageError> {
    if ktx::is_ktx2_or_basis(bytes) {
        return ktx::size(bytes);
    }
    let format = format_of(bytes);
    if format == ImageFormat::Dds {
        let header = dds::open(bytes)?.header;
        return Ok([header.width, header.height]);
    }
    let (width, height) = open(bytes, format)?.dimensions();
    let is_whole = match (format, bytes) {
        (ImageFormat::Png, _) => memchr::memmem::rfind(bytes, b"IEND").is_some(),
        (ImageFormat::WebP, [_, _, _, _, a, b, c, d, rest @ ..]) => {
            rest.len() >= u32::from_le_bytes([*a, *b, *c, *d]) as usize
        }
        _ => true,
    };
    if is_whole { Ok([width, height]) } else { Err(ImageError::CutShort { bytes: bytes.len(), width, height }) }
}

fn open(bytes: &[u8], format: ImageFormat) -> Result<impl ImageDecoder, ImageError> {
    if lfs::is_pointer(bytes) {
        return Err(ImageError::LfsPointer);
    }
    if !format.reading_enabled() {
        return Err(ImageError::Unsupported(format));
    }
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let decoder = reader.into_decoder().map_err(|cause| failure(format, cause))?;
    let (width, height) = decoder.dimensions();
    // A lossless WebP of one colour is a few dozen bytes at any size.
    if format != ImageFormat::WebP || width.max(height) > LARGEST_FLAT_SIDE {
        check_size(width, height, bytes)?;
    }
    if format == ImageFormat::Jpeg && !is_whole_jpeg(width, height, bytes) {
        return Err(ImageError::JpegCutShort);
    }
    Ok(decoder)
}

fn failure(format: ImageFormat, cause: image::ImageError) -> ImageError {
    if format == ImageFormat::Tga { ImageError::Unrecognised(cause) } else { ImageError::Damaged(cause) }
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
