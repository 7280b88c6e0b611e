//! The numbers in a heightmap's file, and what the formats share in reading and writing them.

use editor_edit::commands::land::Field;
use engine_assets::ImageError;
use glam::UVec2;

use super::error::Fault;

/// The name under which an exported file records the heights of black and of white.
pub const RANGE_KEYWORD: &str = "HeightRange";
/// The most pixels a side, as for any image.
const LONGEST_SIDE: u32 = 16_384;

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    /// From 0 for black to 1 for white.
    Share,
    /// A height in whole units, as in the elevation models of map makers.
    WholeHeight,
    /// A share or a height. Only the values can tell which.
    Float,
}

pub struct Samples {
    pub field: Field,
    pub unit: Unit,
    /// The heights of black and of white, if the file records them.
    pub range: Option<[f64; 2]>,
}

impl Samples {
    /// Elevation models mark a void with the lowest number that they can hold, and do not always say so.
    pub fn require_no_voids(&self) -> Result<(), Fault> {
        let is_void =
            |value: &&f32| value.abs() > 1e30 || (self.unit == Unit::WholeHeight && **value == f32::from(i16::MIN));
        match self.field.values().iter().filter(is_void).count() {
            0 => Ok(()),
            count => Err(Fault::NoData { count }),
        }
    }

    pub fn require_finite(&self) -> Result<(), Fault> {
        let mut bad = from_top(&self.field).enumerate().filter(|(_, value)| !value.is_finite());
        let Some((index, _)) = bad.next() else { return Ok(()) };
        let width = self.field.size().x;
        Err(Fault::NotFinite { count: 1 + bad.count(), first: UVec2::new(index as u32 % width, index as u32 / width) })
    }
}

/// A file's size, checked before any memory is taken for its pixels.
pub fn checked_size(width: u64, height: u64) -> Result<UVec2, ImageError> {
    let [width, height] = [width, height].map(|side| u32::try_from(side).unwrap_or(u32::MAX));
    if width.max(height) > LONGEST_SIDE {
        Err(ImageError::TooLarge { width, height })
    } else if width.min(height) == 0 {
        Err(ImageError::Empty)
    } else {
        Ok(UVec2::new(width, height))
    }
}

/// The field of pixels that are numbered row by row from the top left, as files have them.
pub fn field_from_top(size: UVec2, pixel: impl Fn(usize) -> f32 + Sync) -> Field {
    Field::from_fn(size, |at| pixel((size.y - 1 - at.y) as usize * size.x as usize + at.x as usize))
}

/// A field's values row by row from the top left.
pub fn from_top(field: &Field) -> impl Iterator<Item = f32> {
    field.values().rchunks(field.size().x as usize).flatten().copied()
}

pub fn share_of_word(word: u16) -> f32 {
    f32::from(word) / f32::from(u16::MAX)
}

pub fn word_of_share(share: f32) -> u16 {
    (share * f32::from(u16::MAX)).round() as u16
}

pub fn write_range([black, white]: [f64; 2]) -> String {
    format!("{black}; {white}")
}

pub fn parse_range(text: &str) -> Result<[f64; 2], Fault> {
    let heights: Vec<_> = text.split(';').map(|height| height.trim().parse::<f64>()).collect();
    match heights[..] {
        [Ok(black), Ok(white)] => Ok([black, white]),
        _ => Err(Fault::BadRange(text.to_owned())),
    }
}
