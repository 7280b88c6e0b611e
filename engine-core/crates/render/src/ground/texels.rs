//! Turns a part of a terrain image into the texels of a texture.

use engine_assets::Raster;
use engine_assets::lim_tex::blocks;
use engine_assets::raster::grid;
use glam::{UVec2, Vec2};

/// How many pixels around it a normal depends on.
pub const NORMAL_MARGIN: u32 = 2;

pub fn heights(image: &Raster, area: [UVec2; 2]) -> Vec<u16> {
    image.region(area).iter().map(|pixel| pixel[0]).collect()
}

pub fn red_bytes(image: &Raster, area: [UVec2; 2]) -> Vec<u8> {
    image.region(area).iter().map(|pixel| (pixel[0] >> 8) as u8).collect()
}

/// Each pixel's normal from 0 to 255, and in alpha whether the pixel is blocked.
pub fn normals(image: &Raster, area: [UVec2; 2], gradient: Vec2) -> Vec<[u8; 4]> {
    let [first, last] = area;
    let read_from = first.saturating_sub(UVec2::splat(NORMAL_MARGIN));
    let read_to = (last + NORMAL_MARGIN).min(image.size() - 1);
    let pixels = image.region([read_from, read_to]);
    let size = read_to - read_from + 1;
    let texel = |at: UVec2| {
        let index = (at.y * size.x + at.x) as usize;
        let height = |offset: isize| f32::from(pixels[index.wrapping_add_signed(offset)][0]);
        let along_x = derivative(at.x, size.x, height);
        let along_z = derivative(at.y, size.y, |steps| height(steps * size.x as isize));
        let slope = Vec2::new(along_x, along_z) * gradient;
        let [x, z, y] = ((-slope).extend(1.0).normalize() * 127.5 + 128.0).to_array().map(|component| component as u8);
        [x, y, z, if blocks(pixels[index]) { 255 } else { 0 }]
    };
    grid(last - first + 1).map(|step| texel(first - read_from + step)).collect()
}

/// The rise for each step at one of a row of `count` heights. `height` gives the one that is so many steps further.
#[inline]
fn derivative(index: u32, count: u32, height: impl Fn(isize) -> f32) -> f32 {
    // At an edge, a curve through three points guesses what the neighbour's slope there will be.
    match (index, count - 1 - index) {
        (1.., 1..) => (height(1) - height(-1)) / 2.0,
        (0, 2..) => (4.0 * height(1) - 3.0 * height(0) - height(2)) / 2.0,
        (2.., 0) => (height(-2) + 3.0 * height(0) - 4.0 * height(-1)) / 2.0,
        (0, 1) => height(1) - height(0),
        (1, 0) => height(0) - height(-1),
        (0, 0) => 0.0,
    }
}
