//! Finds out that an image cannot be read before it is copied into a project.

use std::path::Path;

use super::error::ImportError;
use crate::files::MOST_IMAGE_BYTES;

pub fn require_readable_image(file: &Path) -> Result<(), ImportError> {
    let unreadable = |cause| ImportError::Read { file: file.to_owned(), cause };
    if file.metadata().map_err(unreadable)?.len() > MOST_IMAGE_BYTES {
        return Err(unreadable(std::io::ErrorKind::FileTooLarge.into()));
    }
    let decoded = engine_assets::decode_upright(&std::fs::read(file).map_err(unreadable)?);
    decoded.map(drop).map_err(|cause| ImportError::Image { file: file.to_owned(), cause })
}
