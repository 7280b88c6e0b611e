//! A LimTex: the heights and movement limits of one zone, as an image holds them.

use glam::{DVec2, UVec2};
use image::DynamicImage;

/// Places on it run from (0, 0) at the bottom left pixel's centre to (1, 1) at the top right one's.
pub struct LimTex {
    size: UVec2,
    /// Row by row from the bottom, so that both axes run the world's way.
    heights: Vec<u16>,
    blocked: Vec<bool>,
    /// The lowest and highest height.
    extremes: [u16; 2],
}

impl LimTex {
    /// Values are data, so no gamma is applied.
    pub fn new(image: DynamicImage) -> Self {
        const HALF_SCALE: i32 = 1 << 15;
        let image = image.into_rgb16();
        let pixels = || image.rows().rev().flatten();
        let heights: Vec<u16> = pixels().map(|pixel| pixel[0]).collect();
        Self {
            size: image.dimensions().into(),
            blocked: pixels().map(|pixel| i32::from(pixel[1]) - i32::from(pixel[2]) >= HALF_SCALE).collect(),
            extremes: heights.iter().fold([u16::MAX, 0], |[low, high], &height| [low.min(height), high.max(height)]),
            heights,
        }
    }

    /// How many cells lie between the pixels, each way.
    pub fn cells(&self) -> UVec2 {
        self.size.saturating_sub(UVec2::ONE).max(UVec2::ONE)
    }

    /// The lowest and highest height, from 0 to 1.
    pub fn extremes(&self) -> [f64; 2] {
        self.extremes.map(|height| f64::from(height) / f64::from(u16::MAX))
    }

    fn index(&self, pixel: UVec2) -> usize {
        let pixel = pixel.min(self.size - 1);
        pixel.y as usize * self.size.x as usize + pixel.x as usize
    }

    /// From 0 to 1. Each cell is two flat triangles that meet from its bottom left to its top right, as it is drawn.
    pub fn height(&self, place: DVec2) -> f64 {
        let at = place.clamp(DVec2::ZERO, DVec2::ONE) * self.cells().as_dvec2();
        let cell = at.as_uvec2().min(self.cells() - 1);
        let corner = |x, y| f64::from(self.heights[self.index(cell + UVec2::new(x, y))]);
        let DVec2 { x, y } = at - cell.as_dvec2();
        let (side, far, near) = if x >= y { (corner(1, 0), x, y) } else { (corner(0, 1), y, x) };
        (corner(0, 0) * (1.0 - far) + side * (far - near) + corner(1, 1) * near) / f64::from(u16::MAX)
    }

    /// Whether the nearest pixel is blocked.
    pub fn is_blocked(&self, place: DVec2) -> bool {
        self.blocked[self.index((place.max(DVec2::ZERO) * (self.size - 1).as_dvec2()).round().as_uvec2())]
    }
}
