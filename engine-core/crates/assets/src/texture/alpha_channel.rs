//! Judges what an image's alpha channel is meant for.

use std::ops::RangeInclusive;

use image::RgbaImage;

use crate::alpha::Alpha;

/// The alphas that are neither solid nor clear.
const TRANSLUCENT: RangeInclusive<u8> = 24..=231;

/// How to draw an image whose model's format does not say.
pub fn suggested_use(image: &RgbaImage) -> Alpha {
    let translucent = image.pixels().filter(|pixel| TRANSLUCENT.contains(&pixel[3])).count();
    if translucent as f32 > 0.3 * image.pixels().len() as f32 {
        Alpha::Blend
    } else if image.pixels().any(|pixel| pixel[3] < 128) {
        Alpha::CutOut(0.5)
    } else {
        Alpha::Opaque
    }
}

/// Whether an image has solid and clear areas, and is translucent only where those meet. Glass and smoke are
/// evenly translucent far from any edge.
pub fn has_hard_edges(image: &RgbaImage) -> bool {
    let (width, height) = image.dimensions();
    let edge_width = (width.max(height) / 200).max(2) as i32;
    let alpha_at = |x: u32, y: u32, [across, down]: [i32; 2]| {
        image.get_pixel(x.saturating_add_signed(across).min(width - 1), y.saturating_add_signed(down).min(height - 1))
            [3]
    };
    let ways = [[edge_width, 0], [-edge_width, 0], [0, edge_width], [0, -edge_width]];
    let mut clear = 0;
    let mut solid = 0;
    let mut translucent = 0;
    let mut far_from_edges = 0;
    for (x, y, pixel) in image.enumerate_pixels() {
        if pixel[3] < *TRANSLUCENT.start() {
            clear += 1;
        } else if pixel[3] > *TRANSLUCENT.end() {
            solid += 1;
        } else {
            translucent += 1;
            let is_alike = |alpha: u8| TRANSLUCENT.contains(&alpha) && alpha.abs_diff(pixel[3]) < 32;
            far_from_edges += usize::from(ways.iter().all(|way| is_alike(alpha_at(x, y, *way))));
        }
    }
    clear > 0 && translucent <= 2 * solid && far_from_edges * 50 < solid
}
