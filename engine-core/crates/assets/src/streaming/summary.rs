//! Small versions of a terrain image, for drawing it from afar.

use std::sync::Arc;

use glam::{U64Vec4, UVec2};
use image::ColorType;

use crate::raster::{Pixel, Raster, grid};

/// How many cells a side a summary's error is measured at, at most.
const MEASURED_CELLS: u32 = 128;

/// How much of an image's detail is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Coarse,
    Middle,
    Full,
}

impl Detail {
    /// The least comes first.
    pub const ALL: [Self; 3] = [Self::Coarse, Self::Middle, Self::Full];

    /// The most cells a side that it has.
    pub fn most_cells(self) -> u32 {
        match self {
            Self::Coarse => 16,
            Self::Middle => 64,
            Self::Full => u32::MAX,
        }
    }
}

/// An image at [`Detail::Middle`], from which the coarse one is made.
pub struct Summary {
    pub image: Arc<Raster>,
    /// How far red is off at coarse and at middle detail, from 0 to 1.
    pub errors: [f32; 2],
}

impl Summary {
    pub fn of(full: &Arc<Raster>) -> Self {
        let image = reduced(full, Detail::Middle);
        let errors = [reduced(&image, Detail::Coarse), image.clone()].map(|small| largest_error(full, &small));
        Self { image, errors }
    }
}

/// An image with no more cells than a level of detail has. An edge is made of that edge alone, so zones that met still
/// meet.
pub fn reduced(image: &Arc<Raster>, detail: Detail) -> Arc<Raster> {
    let cells = image.size() - 1;
    let fewer = cells.min(UVec2::splat(detail.most_cells()));
    if fewer == cells {
        return image.clone();
    }
    let mut pixels = Vec::new();
    for y in 0..=fewer.y {
        let [bottom, top] = span(y, fewer.y, cells.y);
        let rows = image.region([UVec2::new(0, bottom), UVec2::new(cells.x, top)]);
        for x in 0..=fewer.x {
            let [left, right] = span(x, fewer.x, cells.x).map(|column| column as usize);
            pixels.push(mean(rows.chunks(cells.x as usize + 1).flat_map(|row| &row[left..=right])));
        }
    }
    Arc::new(of_rows(fewer + 1, &pixels))
}

/// The image of some pixels, row by row from the bottom.
pub fn of_rows(size: UVec2, pixels: &[Pixel]) -> Raster {
    Raster::from_fn(size, ColorType::Rgba16, |at| pixels[(at.y * size.x + at.x) as usize])
}

/// The first and last pixel of a row that one pixel of a shorter row stands for.
fn span(index: u32, fewer: u32, cells: u32) -> [u32; 2] {
    let middle = (index * cells + fewer / 2) / fewer.max(1);
    let half = (cells / fewer.max(1) / 2).min(middle).min(cells - middle);
    [middle - half, middle + half]
}

fn mean<'a>(pixels: impl Iterator<Item = &'a Pixel>) -> Pixel {
    let mut sum = U64Vec4::ZERO;
    let mut count = 0;
    for pixel in pixels {
        sum += U64Vec4::from(pixel.map(u64::from));
        count += 1;
    }
    ((sum + count / 2) / count).as_u16vec4().into()
}

fn largest_error(full: &Raster, small: &Raster) -> f32 {
    let cells = full.cells();
    let measured = cells.min(UVec2::splat(MEASURED_CELLS));
    let error = |sample: UVec2| {
        let at = sample * cells / measured;
        (small.height(at.as_dvec2() / cells.as_dvec2()) - f64::from(full.get(at)[0]) / f64::from(u16::MAX)).abs()
    };
    grid(measured + 1).map(error).fold(0.0, f64::max) as f32
}
