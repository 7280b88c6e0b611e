//! Makes the mipmaps of a colour image, and judges its alpha channel.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use image::RgbaImage;

use crate::alpha::Alpha;
use crate::colour::{to_linear, to_srgb};

/// The lowest alpha that a cut-out texture shows.
const CUTOFF: u8 = 128;

/// An image and its halvings down to one pixel, with what its alpha channel looks meant for.
pub fn of(mut image: RgbaImage) -> (Vec<RgbaImage>, Alpha) {
    // Old tools write an alpha channel of zeros where they mean none.
    if image.pixels().all(|pixel| pixel[3] == 0) {
        for pixel in image.pixels_mut() {
            pixel[3] = 255;
        }
    }
    let coverage = share_with_alpha(&image, CUTOFF..=255);
    let translucent = share_with_alpha(&image, 24..=231);
    let suggested_alpha = if translucent > 0.3 {
        Alpha::Blend
    } else if coverage < 1.0 {
        Alpha::CutOut(0.5)
    } else {
        Alpha::Opaque
    };
    let mut levels = vec![image];
    while let Some(last) = levels.last()
        && last.width().max(last.height()) > 1
    {
        levels.push(halve(last));
    }
    if matches!(suggested_alpha, Alpha::CutOut(_)) {
        for level in &mut levels[1..] {
            keep_coverage(level, coverage);
        }
    }
    (levels, suggested_alpha)
}

/// The share of an image's pixels, from 0 to 1, whose alpha lies in a range.
fn share_with_alpha(image: &RgbaImage, alphas: RangeInclusive<u8>) -> f32 {
    image.pixels().filter(|pixel| alphas.contains(&pixel[3])).count() as f32 / image.pixels().len() as f32
}

/// The next mipmap. It averages in linear light, and by alpha, so that hidden pixels leave no fringe.
fn halve(image: &RgbaImage) -> RgbaImage {
    const STEPS: f32 = 8191.0;
    static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|byte| to_linear(byte as f32 / 255.0)));
    static ENCODED: LazyLock<Vec<u8>> =
        LazyLock::new(|| (0..=STEPS as u32).map(|step| (to_srgb(step as f32 / STEPS) * 255.0).round() as u8).collect());
    let linear = &*LINEAR;
    let encoded = &*ENCODED;
    let (width, height) = image.dimensions();
    RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let mut light = [0.0; 3];
        let mut total_weight = 0.0;
        let mut alpha = 0;
        for (across, down) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let pixel = image.get_pixel((2 * x + across).min(width - 1), (2 * y + down).min(height - 1));
            let weight = f32::from(pixel[3]) + 1.0;
            for channel in 0..3 {
                light[channel] += linear[usize::from(pixel[channel])] * weight;
            }
            total_weight += weight;
            alpha += u32::from(pixel[3]);
        }
        let [red, green, blue] = light.map(|sum| encoded[(sum / total_weight * STEPS).round() as usize]);
        [red, green, blue, ((alpha + 2) / 4) as u8].into()
    })
}

/// Raises alpha until as much passes the cut as at full size, or distant foliage would thin to nothing.
fn keep_coverage(level: &mut RgbaImage, coverage: f32) {
    let mut alphas: Vec<u8> = level.pixels().map(|pixel| pixel[3]).collect();
    let hidden = (((1.0 - coverage) * alphas.len() as f32) as usize).min(alphas.len() - 1);
    let weakest_shown = *alphas.select_nth_unstable(hidden).1;
    if (1..CUTOFF).contains(&weakest_shown) {
        let gain = f32::from(CUTOFF) / f32::from(weakest_shown);
        for pixel in level.pixels_mut() {
            pixel[3] = (f32::from(pixel[3]) * gain).ceil() as u8;
        }
    }
}
