//! Heightmaps and masks in the formats that terrain tools write.
//!
//! Each format's module decodes a file into `Samples`, upright and checked for size. [`read`] then works out what the
//! numbers mean, so that every heightmap ends as shares of a range of heights, whatever its file held.

mod error;
mod exr_file;
mod format;
mod image_file;
mod preview;
mod raw_file;
mod samples;
mod tiff_file;

use std::path::Path;

use editor_edit::commands::land::{Field, deterraced};
use engine_base::lfs;
use glam::UVec2;
use image::ImageFormat;

use crate::files::MOST_IMAGE_BYTES;
use error::Fault;
use samples::{Samples, Unit};

pub use error::HeightmapError;
pub use format::{Format, FormatError, SAVED_EXTENSIONS, extensions};
pub use preview::{mask_preview, shaded_preview};

/// Floats within these bounds are shares of a range. Tools that resample a mask of 0 to 1 overshoot it a little.
const SHARES: [f32; 2] = [-0.25, 1.25];
/// The highest value of an 8-bit image.
const WHITE_8_BIT: f32 = 255.0;

/// A heightmap as read from a file.
#[derive(Clone)]
pub struct Heightmap {
    /// Black is 0 and white is 1.
    pub shares: Field,
    /// The heights in the world of black and of white, if the file records them or holds heights itself.
    pub range: Option<[f64; 2]>,
    /// Whether the file's steps were so coarse that slopes have been recovered from them.
    pub is_smoothed: bool,
}

/// Reads a heightmap. `size` is the width and height of a RAW file, which a square one does not need.
pub fn read(file: &Path, size: Option<UVec2>) -> Result<Heightmap, HeightmapError> {
    decode(file, size, image_file::red).and_then(as_heightmap).map_err(|fault| HeightmapError::new(file, fault))
}

/// Reads a mask, as shares from 0 to 1. What is transparent counts as black.
pub fn read_mask(file: &Path, size: Option<UVec2>) -> Result<Field, HeightmapError> {
    let samples = decode(file, size, image_file::red_over_black).map_err(|fault| HeightmapError::new(file, fault))?;
    let white = if holds_heights(&samples) { samples.field.extremes()[1].max(1.0) } else { 1.0 };
    Ok(mapped(samples.field, |value| (value / white).clamp(0.0, 1.0)))
}

fn decode(file: &Path, size: Option<UVec2>, channel: image_file::Channel) -> Result<Samples, Fault> {
    if file.metadata()?.len() > MOST_IMAGE_BYTES {
        return Err(Fault::FileTooLarge);
    }
    let bytes = std::fs::read(file)?;
    if lfs::is_pointer(&bytes) {
        return Err(Fault::LfsPointer);
    }
    let samples = match (Format::of_file(file, false), image::guess_format(&bytes)) {
        (Ok(Format::Raw16), _) => raw_file::decode_16(&bytes, size)?,
        (Ok(Format::Raw32), _) => raw_file::decode_32(&bytes, size)?,
        _ if size.is_some() => return Err(Fault::NeedlessSize),
        (_, Ok(ImageFormat::OpenExr)) => exr_file::decode(&bytes)?,
        _ if tiff_file::is_grey(&bytes) => tiff_file::decode(&bytes)?,
        _ => image_file::decode(&bytes, channel)?,
    };
    samples.require_finite()?;
    samples.require_no_voids()?;
    Ok(samples)
}

fn holds_heights(samples: &Samples) -> bool {
    match samples.unit {
        Unit::Share => false,
        Unit::WholeHeight => true,
        Unit::Float => {
            let [low, high] = samples.field.extremes();
            samples.range.is_none() && (low < SHARES[0] || high > SHARES[1])
        }
    }
}

fn as_heightmap(samples: Samples) -> Result<Heightmap, Fault> {
    if !holds_heights(&samples) {
        // A file that records its range was exported from ground that is meant to be as it is.
        let is_smoothed = samples.range.is_none() && has_8_bit_steps(&samples.field);
        let shares = if is_smoothed { deterraced(&samples.field, 1.0 / WHITE_8_BIT)? } else { samples.field };
        return Ok(Heightmap { shares, range: samples.range, is_smoothed });
    }
    let is_smoothed = samples.unit == Unit::WholeHeight;
    let heights = if is_smoothed { deterraced(&samples.field, 1.0)? } else { samples.field };
    let [low, high] = heights.extremes().map(f64::from);
    // Level ground still needs a range.
    let span = if high - low < 0.01 { 1.0 } else { high - low };
    let shares = mapped(heights, |height| ((f64::from(height) - low) / span) as f32);
    Ok(Heightmap { shares, range: Some([low, low + span]), is_smoothed })
}

/// This goes by the values, since an 8-bit image that was saved again at 16 bits has the same terraces.
fn has_8_bit_steps(shares: &Field) -> bool {
    shares.values().iter().map(|share| share * WHITE_8_BIT).all(|level| (level - level.round()).abs() < 1e-3)
}

fn mapped(mut field: Field, change: impl Fn(f32) -> f32) -> Field {
    for value in field.values_mut() {
        *value = change(*value);
    }
    field
}

/// Reads the shape of a brush or a stamp, from 0 to 1. An 8-bit image gives slopes, and what is transparent is 0.
pub fn read_shape(file: &Path) -> Result<Field, HeightmapError> {
    let heightmap = decode(file, None, image_file::red_over_black).and_then(as_heightmap);
    heightmap.map(|heightmap| heightmap.shares).map_err(|fault| HeightmapError::new(file, fault))
}
