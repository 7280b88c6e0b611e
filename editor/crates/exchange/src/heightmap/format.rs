//! The formats in which a heightmap is written, which go by a file's extension.

use std::error::Error;
use std::path::Path;

use editor_edit::commands::land::Field;
use engine_assets::IMAGE_EXTENSIONS;

use super::{exr_file, image_file, raw_file, tiff_file};

/// The extensions under which a heightmap can be exported.
pub const SAVED_EXTENSIONS: &[&str] = &["png", "tif", "tiff", "exr", "r16", "raw", "r32"];

/// The extensions of the files that can be read as heightmaps.
pub fn extensions() -> impl Iterator<Item = &'static str> {
    let others = SAVED_EXTENSIONS.iter().filter(|extension| !IMAGE_EXTENSIONS.contains(extension));
    IMAGE_EXTENSIONS.iter().chain(others).copied()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    Tiff16,
    TiffFloat,
    Exr,
    Raw16,
    Raw32,
}

/// Why a file's name asks for no format.
#[derive(Debug, thiserror::Error)]
pub enum FormatError {
    #[error("a heightmap's name must end in .png, .tif, .exr, .r16, .raw or .r32")]
    Unknown,
    #[error("it would hold 16 bits a pixel: for floats, its name must end in .tif, .exr or .r32")]
    NotFloat,
}

impl Format {
    pub const ALL: [Self; 6] = [Self::Png, Self::Tiff16, Self::TiffFloat, Self::Exr, Self::Raw16, Self::Raw32];

    /// The format that a file's name asks for. Only a TIFF leaves the choice that `wants_floats` makes.
    pub fn of_file(file: &Path, wants_floats: bool) -> Result<Self, FormatError> {
        let format = match file.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "png" => Self::Png,
            "tif" | "tiff" if wants_floats => Self::TiffFloat,
            "tif" | "tiff" => Self::Tiff16,
            "exr" => Self::Exr,
            "r16" | "raw" => Self::Raw16,
            "r32" => Self::Raw32,
            _ => return Err(FormatError::Unknown),
        };
        if wants_floats && !format.is_float() { Err(FormatError::NotFloat) } else { Ok(format) }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::TiffFloat | Self::Exr | Self::Raw32)
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Tiff16 | Self::TiffFloat => "tif",
            Self::Exr => "exr",
            Self::Raw16 => "r16",
            Self::Raw32 => "r32",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Png => "16-bit PNG",
            Self::Tiff16 => "16-bit TIFF",
            Self::TiffFloat => "Float TIFF",
            Self::Exr => "Float EXR",
            Self::Raw16 => "16-bit RAW",
            Self::Raw32 => "Float RAW",
        }
    }

    /// Whether it holds nothing but its pixels, and so neither its size nor its range.
    pub fn is_raw(self) -> bool {
        matches!(self, Self::Raw16 | Self::Raw32)
    }

    /// The file of some shares of a range.
    pub fn encode(self, shares: &Field, range: [f64; 2]) -> Result<Vec<u8>, Box<dyn Error + Send + Sync>> {
        Ok(match self {
            Self::Png => image_file::encode_png(shares, range)?,
            Self::Tiff16 => tiff_file::encode_16(shares, range)?,
            Self::TiffFloat => tiff_file::encode_float(shares, range)?,
            Self::Exr => exr_file::encode(shares, range)?,
            Self::Raw16 => raw_file::encode_16(shares),
            Self::Raw32 => raw_file::encode_32(shares),
        })
    }
}
