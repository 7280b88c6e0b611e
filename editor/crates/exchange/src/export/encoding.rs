//! Encodes an image into the bytes of a file.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat};

use super::ExportError;

pub fn encode_image(image: impl Into<DynamicImage>, format: ImageFormat) -> Result<Vec<u8>, ExportError> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).map_err(ExportError::encoding)?;
    Ok(bytes.into_inner())
}
