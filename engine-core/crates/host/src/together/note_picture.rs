//! The picture of a note: what the player saw, as a JPEG that is small enough to send.

use engine_net::LARGEST_PICTURE;
use engine_render::{Gpu, RenderError, Target};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, RgbImage};

/// The most pixels that it is wide or high.
const LONGEST_SIDE: u32 = 960;
/// The qualities of JPEG that are tried in turn, until one is small enough.
const QUALITIES: [u8; 4] = [85, 70, 45, 15];

/// Why a note has no picture.
#[derive(Debug, thiserror::Error)]
pub enum PictureError {
    #[error(transparent)]
    Read(#[from] RenderError),
    #[error(transparent)]
    Encode(#[from] image::ImageError),
    #[error("it does not fit in {LARGEST_PICTURE} bytes")]
    TooLarge,
}

pub struct NotePicture {
    pub pixels: RgbImage,
    pub jpeg: Vec<u8>,
}

/// Copies what was last drawn into a target. Whatever egui paints over the picture is not in it.
pub fn capture(target: &Target, gpu: &Gpu) -> Result<NotePicture, PictureError> {
    let mut image = DynamicImage::from(target.read(gpu)?);
    if image.width().max(image.height()) > LONGEST_SIDE {
        image = image.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
    }
    let pixels = image.into_rgb8();
    for quality in QUALITIES {
        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, quality).encode_image(&pixels)?;
        if jpeg.len() < LARGEST_PICTURE {
            return Ok(NotePicture { pixels, jpeg });
        }
    }
    Err(PictureError::TooLarge)
}
