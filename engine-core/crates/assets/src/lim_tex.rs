//! An image read as a LimTex: the heights and movement limits of one zone.
//!
//! Places on it run from (0, 0) at the bottom left pixel's centre to (1, 1) at the top right one's.

use glam::{DVec2, UVec2};

use crate::raster::{Pixel, Raster};

const HALF_SCALE: i32 = 1 << 15;

/// Whether a pixel blocks movement: its green exceeds its blue by half the range or more.
pub fn blocks(pixel: Pixel) -> bool {
    i32::from(pixel[1]) - i32::from(pixel[2]) >= HALF_SCALE
}

/// The pixel with as little changed as makes it blocked, or free.
pub fn with_limit(pixel: Pixel, is_blocked: bool) -> Pixel {
    let [red, _, blue, alpha] = pixel;
    if blocks(pixel) == is_blocked {
        pixel
    } else if !is_blocked {
        [red, blue, blue, alpha]
    } else if blocks([red, u16::MAX, blue, alpha]) {
        [red, u16::MAX, blue, alpha]
    } else {
        [red, u16::MAX, 0, alpha]
    }
}

/// Whether a pixel is paved, so that nothing grows on it: it has no green, and all its blue.
pub fn is_paved(pixel: Pixel) -> bool {
    pixel[1] == 0 && pixel[2] == u16::MAX
}

/// The pixel made paved, and so free.
pub fn paved([red, _, _, alpha]: Pixel) -> Pixel {
    [red, 0, u16::MAX, alpha]
}

impl Raster {
    /// How many cells lie between the pixels, each way.
    pub fn cells(&self) -> UVec2 {
        self.size().saturating_sub(UVec2::ONE).max(UVec2::ONE)
    }

    /// The lowest and highest height, from 0 to 1.
    pub fn extremes(&self) -> [f64; 2] {
        self.red_range().map(|height| f64::from(height) / f64::from(u16::MAX))
    }

    /// The height at a place, from 0 to 1. Each cell is two flat triangles that meet from its bottom left to its top
    /// right, as it is drawn.
    pub fn height(&self, place: DVec2) -> f64 {
        let at = place.clamp(DVec2::ZERO, DVec2::ONE) * self.cells().as_dvec2();
        let cell = at.as_uvec2().min(self.cells() - 1);
        let corner = |x, y| f64::from(self.get(cell + UVec2::new(x, y))[0]);
        let DVec2 { x, y } = at - cell.as_dvec2();
        let side = if x >= y { corner(1, 0) } else { corner(0, 1) };
        let (far, near) = if x >= y { (x, y) } else { (y, x) };
        (corner(0, 0) * (1.0 - far) + side * (far - near) + corner(1, 1) * near) / f64::from(u16::MAX)
    }

    /// Whether the nearest pixel is blocked.
    pub fn is_blocked(&self, place: DVec2) -> bool {
        blocks(self.nearest(place))
    }

    /// The pixel nearest to a place.
    pub fn nearest(&self, place: DVec2) -> Pixel {
        self.get((place.max(DVec2::ZERO) * (self.size() - 1).as_dvec2()).round().as_uvec2())
    }
}
