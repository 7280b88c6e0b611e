//! Blurs a panorama as rough and as matte surfaces see it.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use image::Rgb32FImage;
use rayon::prelude::*;

use super::{ROUGH_LEVELS, direction_at};

/// One pixel of a panorama, as a small light.
struct Patch {
    direction: Vec3,
    solid_angle: f32,
    light: Vec3,
}

fn direction_of_pixel(image: &Rgb32FImage, x: u32, y: u32) -> Vec3 {
    direction_at((Vec2::new(x as f32, y as f32) + 0.5) / Vec2::new(image.width() as f32, image.height() as f32))
}

fn patches(image: &Rgb32FImage) -> Vec<Patch> {
    let at_equator = TAU * PI / (image.width() * image.height()) as f32;
    let patch = |(x, y, pixel): (u32, u32, &image::Rgb<f32>)| {
        let direction = direction_of_pixel(image, x, y);
        Patch { direction, solid_angle: at_equator * direction.with_y(0.0).length(), light: pixel.0.into() }
    };
    image.enumerate_pixels().map(patch).collect()
}

/// The coefficients of [`Panorama::irradiance`](super::Panorama::irradiance).
pub fn irradiance(image: &Rgb32FImage) -> [Vec3; 9] {
    // Each is a harmonic's squared norm, times the share of its band that a cosine lobe passes.
    const WEIGHTS: [f32; 9] = [1.0, 2.0, 2.0, 2.0, 3.75, 3.75, 3.75, 0.3125, 0.9375];
    let mut sums = [Vec3::ZERO; 9];
    for Patch { direction: Vec3 { x, y, z }, solid_angle, light } in patches(image) {
        let terms = [1.0, x, y, z, x * y, y * z, x * z, 3.0 * y * y - 1.0, x * x - z * z];
        for ((sum, term), weight) in sums.iter_mut().zip(terms).zip(WEIGHTS) {
            *sum += light * (term * weight * solid_angle / (4.0 * PI));
        }
    }
    sums
}

/// The blurred levels that follow the first of `sharp`, which is a chain of halvings.
pub fn rough_levels(sharp: &[Rgb32FImage]) -> Vec<Rgb32FImage> {
    let level = |number: usize| {
        let roughness = 1.0 - (1.0 - number as f32 / ROUGH_LEVELS as f32).sqrt();
        convolve(&sharp[number], &sharp[number.min(3)], roughness * roughness)
    };
    (1..=ROUGH_LEVELS).map(level).collect()
}

/// An image the size of `like`, of what a GGX surface of width `alpha` reflects of `source` when seen head on.
///
/// It sums the pixels around each direction. Random samples would turn a small sun into speckles.
fn convolve(like: &Rgb32FImage, source: &Rgb32FImage, alpha: f32) -> Rgb32FImage {
    let patches = patches(source);
    let [width, height] = [source.width(), source.height()].map(|side| side as i32);
    // Past this angle lies under a hundredth of the lobe.
    let widest = (alpha * 20.0).min(PI / 2.0);
    let reflected = |normal: Vec3| {
        let row = (normal.y.acos() / PI * height as f32) as i32;
        let column = ((normal.x.atan2(normal.z) / TAU + 0.5) * width as f32) as i32;
        let rows = (widest / PI * height as f32).ceil() as i32;
        let spread = widest.sin() / normal.with_y(0.0).length();
        let columns = if spread < 1.0 { (spread.asin() / TAU * width as f32).ceil() as i32 } else { width / 2 };
        let mut sum = Vec3::ZERO;
        let mut total_weight = 0.0;
        for y in (row - rows).max(0)..=(row + rows).min(height - 1) {
            for x in column - columns..(column + columns + 1).min(column - columns + width) {
                let patch = &patches[(y * width + x.rem_euclid(width)) as usize];
                let cosine = normal.dot(patch.direction).max(0.0);
                let falloff = ((1.0 - cosine) + (1.0 + cosine) * alpha * alpha) / 2.0;
                let weight = cosine * patch.solid_angle / (falloff * falloff);
                sum += patch.light * weight;
                total_weight += weight;
            }
        }
        sum / total_weight
    };
    let mut blurred = Rgb32FImage::new(like.width(), like.height());
    blurred.par_chunks_mut(3).enumerate().for_each(|(index, pixel)| {
        let index = index as u32;
        reflected(direction_of_pixel(like, index % like.width(), index / like.width())).write_to_slice(pixel);
    });
    blurred
}
