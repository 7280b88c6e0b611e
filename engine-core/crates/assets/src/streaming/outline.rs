//! The few facts about an image that are kept when its pixels are not.

use glam::UVec2;

use crate::raster::Raster;

/// What is remembered of an image once it has been read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outline {
    pub size: UVec2,
    /// Its lowest and highest red, from 0 to 1.
    pub extremes: [f64; 2],
}

impl Outline {
    pub(super) fn of(image: &Raster) -> Self {
        Self { size: image.size(), extremes: image.extremes() }
    }
}
