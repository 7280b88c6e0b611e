//! Measures how much pictures differ.

use image::RgbaImage;

/// How many pixels differ visibly.
pub fn differing(left: &RgbaImage, right: &RgbaImage) -> usize {
    let differs =
        |(left, right): &(&image::Rgba<u8>, &image::Rgba<u8>)| (0..3).any(|it| left[it].abs_diff(right[it]) > 12);
    left.pixels().zip(right.pixels()).filter(differs).count()
}

/// Each pixel is the mean of 4 x 4.
fn shrunk(picture: &RgbaImage) -> impl Iterator<Item = [f32; 3]> {
    let places = (0..picture.height() / 4).flat_map(|y| (0..picture.width() / 4).map(move |x| (x * 4, y * 4)));
    let mean = |(x, y), channel| (0..16).map(|at| f32::from(picture[(x + at % 4, y + at / 4)][channel]) / 16.0).sum();
    places.map(move |place| [0, 1, 2].map(|channel| mean(place, channel)))
}

/// With the pictures at a quarter a side: the pixels that are off by more than 24 of 255 from the `full` one, as a
/// share of those in which that differs from the `bare` one.
pub fn share_wrong(picture: &RgbaImage, full: &RgbaImage, bare: &RgbaImage) -> f64 {
    let count = |other, limit: f32| {
        let differs = |(own, other): &([f32; 3], [f32; 3])| (0..3).any(|at| (own[at] - other[at]).abs() > limit);
        shrunk(full).zip(shrunk(other)).filter(differs).count() as f64
    };
    count(picture, 24.0) / count(bare, 0.5)
}
