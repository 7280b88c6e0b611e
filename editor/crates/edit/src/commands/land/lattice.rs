//! Converts between the pixels of a terrain image and the points and heights of the world.

use engine_assets::Raster;
use engine_base::space::Footprint;
use glam::{DVec2, UVec2};

/// The most red that a pixel can have.
pub const FULL: f64 = u16::MAX as f64;

/// How the pixels of an image lie in the world.
#[derive(Clone, Copy)]
pub struct Lattice {
    pub footprint: Footprint,
    pub cells: UVec2,
    /// The heights of no red and of full red.
    pub range: [f64; 2],
}

impl Lattice {
    /// The width and depth of one cell.
    pub fn cell(&self) -> DVec2 {
        self.footprint.size() / self.cells.as_dvec2()
    }

    /// The X and Z of a pixel.
    pub fn point(&self, pixel: UVec2) -> DVec2 {
        self.footprint.min + self.cell() * pixel.as_dvec2()
    }

    /// Where a point lies on the image, from 0 to 1 each way.
    pub fn uv(&self, point: DVec2) -> DVec2 {
        (point - self.footprint.min) / self.footprint.size()
    }

    /// The first and last pixel in an area. If there are none, the first comes after the last.
    pub fn pixels_in(&self, area: Footprint) -> [UVec2; 2] {
        let [from, to] = [area.min, area.max].map(|corner| self.uv(corner) * self.cells.as_dvec2());
        if to.min_element() < 0.0 {
            [UVec2::ONE, UVec2::ZERO]
        } else {
            [from.ceil().as_uvec2(), to.as_uvec2().min(self.cells)]
        }
    }

    /// The height that a value of red stands for.
    pub fn height(&self, red: u16) -> f64 {
        self.range[0] + (self.range[1] - self.range[0]) * (f64::from(red) / FULL)
    }

    /// The value of red that is nearest to a height.
    pub fn red(&self, height: f64) -> u16 {
        ((height - self.range[0]) * (FULL / (self.range[1] - self.range[0])) + 0.5) as u16
    }

    /// The height of one pixel of an image.
    pub fn pixel_height(&self, image: &Raster, pixel: UVec2) -> f64 {
        self.height(image.get(pixel)[0])
    }

    /// The height of an image at any point, between its pixels too.
    pub fn height_at(&self, image: &Raster, point: DVec2) -> f64 {
        self.range[0] + (self.range[1] - self.range[0]) * image.height(self.uv(point))
    }

    /// The lowest and highest height that it can hold.
    pub fn limits(&self) -> [f64; 2] {
        [self.range[0].min(self.range[1]), self.range[0].max(self.range[1])]
    }
}
