//! Makes the mipmaps of an image.

use std::sync::LazyLock;

use image::{GrayImage, Rgba, RgbaImage};

use crate::colour::{to_linear, to_srgb};

/// A colour image and its halvings down to one pixel.
pub fn of_colours(mut image: RgbaImage) -> Vec<RgbaImage> {
    // Old tools write an alpha channel of zeros where they mean none.
    if image.pixels().all(|pixel| pixel[3] == 0) {
        for pixel in image.pixels_mut() {
            pixel[3] = 255;
        }
    }
    chain(image, mean_colour)
}

/// A colour image whose alpha holds a number, and its halvings down to one pixel.
pub fn of_colours_and_data(image: RgbaImage) -> Vec<RgbaImage> {
    chain(image, |four| {
        let opaque = four.map(|pixel| Rgba([pixel[0], pixel[1], pixel[2], 255]));
        let [red, green, blue, _] = mean_colour(opaque.each_ref()).0;
        [red, green, blue, mean(four.map(|pixel| pixel[3]))].into()
    })
}

/// An image of numbers, such as normals, and its halvings down to one pixel.
pub fn of_data(image: RgbaImage) -> Vec<RgbaImage> {
    chain(image, |four| std::array::from_fn(|channel| mean(four.map(|pixel| pixel[channel]))).into())
}

/// Replaces the alpha of each level but the first with the share of its area that passes a cut in the first. The mean
/// of alpha itself says too little: thin blades would all fall below the cut, and dissolve with distance.
pub fn store_coverage(levels: &mut [RgbaImage], cut_off: u8) {
    let Some((first, rest)) = levels.split_first_mut() else { return };
    let passes = |x, y| if first.get_pixel(x, y)[3] >= cut_off { 255 } else { 0 };
    let mut coverage = GrayImage::from_fn(first.width(), first.height(), |x, y| [passes(x, y)].into());
    for level in rest {
        coverage = halve(&coverage, |four| [mean(four.map(|pixel| pixel[0]))].into());
        for (pixel, covered) in level.pixels_mut().zip(coverage.pixels()) {
            pixel[3] = covered[0];
        }
    }
}

fn chain(image: RgbaImage, mean_of: impl Fn([&Rgba<u8>; 4]) -> Rgba<u8>) -> Vec<RgbaImage> {
    let mut levels = vec![image];
    while let Some(last) = levels.last()
        && last.width().max(last.height()) > 1
    {
        levels.push(halve(last, &mean_of));
    }
    levels
}

/// An image of half the size, with one pixel for each four.
pub(crate) fn halve<P: image::Pixel>(
    image: &image::ImageBuffer<P, Vec<P::Subpixel>>,
    mean_of: impl Fn([&P; 4]) -> P,
) -> image::ImageBuffer<P, Vec<P::Subpixel>> {
    let (width, height) = image.dimensions();
    image::ImageBuffer::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let pixel =
            |across: u32, down: u32| image.get_pixel((2 * x + across).min(width - 1), (2 * y + down).min(height - 1));
        mean_of([pixel(0, 0), pixel(1, 0), pixel(0, 1), pixel(1, 1)])
    })
}

#[inline]
fn mean([a, b, c, d]: [u8; 4]) -> u8 {
    ((u32::from(a) + u32::from(b) + u32::from(c) + u32::from(d) + 2) / 4) as u8
}

/// Averages in linear light, and by alpha, so that hidden pixels leave no fringe.
#[inline]
fn mean_colour(four: [&Rgba<u8>; 4]) -> Rgba<u8> {
    const STEPS: f32 = 8191.0;
    static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|byte| to_linear(byte as f32 / 255.0)));
    static ENCODED: LazyLock<Vec<u8>> =
        LazyLock::new(|| (0..=STEPS as u32).map(|step| (to_srgb(step as f32 / STEPS) * 255.0).round() as u8).collect());
    let linear = &*LINEAR;
    let encoded = &*ENCODED;
    let mut light = [0.0; 3];
    let mut total_weight = 0.0;
    for pixel in four {
        let weight = f32::from(pixel[3]) + 1.0;
        for channel in 0..3 {
            light[channel] += linear[usize::from(pixel[channel])] * weight;
        }
        total_weight += weight;
    }
    let [red, green, blue] = light.map(|sum| encoded[(sum / total_weight * STEPS).round() as usize]);
    [red, green, blue, mean(four.map(|pixel| pixel[3]))].into()
}
