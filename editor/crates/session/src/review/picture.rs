//! Decodes the picture that came with a note, which may be anything.

use std::io::Cursor;

use image::{ImageError, ImageFormat, ImageReader, Limits, RgbImage};

const LARGEST_FILE: usize = 512 << 10;
const LONGEST_SIDE: u32 = 2048;
const MOST_MEMORY: u64 = 32 << 20;

#[derive(Debug, thiserror::Error)]
pub enum BadPicture {
    #[error("it has more than {} KiB", LARGEST_FILE >> 10)]
    TooManyBytes,
    #[error("it is more than {LONGEST_SIDE} pixels wide or high")]
    TooManyPixels,
    #[error("it is not a JPEG that can be read")]
    Damaged(#[source] ImageError),
}

/// Reads the bytes as a JPEG and as nothing else, within limits of size and memory.
pub fn decode_picture(bytes: &[u8]) -> Result<RgbImage, BadPicture> {
    if bytes.len() > LARGEST_FILE {
        return Err(BadPicture::TooManyBytes);
    }
    let mut limits = Limits::default();
    limits.max_image_width = Some(LONGEST_SIDE);
    limits.max_image_height = Some(LONGEST_SIDE);
    limits.max_alloc = Some(MOST_MEMORY);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Jpeg);
    reader.limits(limits);
    match reader.decode() {
        Ok(picture) => Ok(picture.into_rgb8()),
        Err(ImageError::Limits(_)) => Err(BadPicture::TooManyPixels),
        Err(cause) => Err(BadPicture::Damaged(cause)),
    }
}
