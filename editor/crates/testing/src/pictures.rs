//! Measures how much pictures differ.

use image::RgbaImage;

/// How many pixels differ visibly.
pub fn differing(left: &RgbaImage, right: &RgbaImage) -> usize {
    let pairs = left.pixels().zip(right.pixels());
    pairs.filter(|(left, right)| (0..3).any(|channel| left[channel].abs_diff(right[channel]) > 12)).count()
}

/// The pixels of a picture at a quarter of its width and height. Each is the mean of 4 x 4.
fn downsampled(picture: &RgbaImage) -> impl Iterator<Item = [f32; 3]> {
    let places = (0..picture.height() / 4).flat_map(|y| (0..picture.width() / 4).map(move |x| (x * 4, y * 4)));
    let mean = |x, y, channel| (0..16).map(|at| f32::from(picture[(x + at % 4, y + at / 4)][channel]) / 16.0).sum();
    places.map(move |(x, y)| [0, 1, 2].map(|channel| mean(x, y, channel)))
}

/// How much of what objects add to a scene is wrong in a picture of it.
///
/// `full` has the objects in full detail, and `bare` has none. All three are downsampled first. The result is the number
/// of pixels that are off by more than 24 of 255 from `full`, as a share of those in which `full` differs from `bare`.
pub fn share_wrong(picture: &RgbaImage, full: &RgbaImage, bare: &RgbaImage) -> f64 {
    let count = |other, limit: f32| {
        let differs = |(own, other): &([f32; 3], [f32; 3])| (0..3).any(|at| (own[at] - other[at]).abs() > limit);
        downsampled(full).zip(downsampled(other)).filter(differs).count() as f64
    };
    count(picture, 24.0) / count(bare, 0.5)
}

/// The bytes of a JPEG that is red at the left and blue at the right.
pub fn jpeg(width: u32, height: u32) -> Vec<u8> {
    let colour = |x: u32, _| image::Rgb(if x < width / 2 { [220, 30, 30] } else { [30, 30, 220] });
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_fn(width, height, colour).write_to(&mut bytes, image::ImageFormat::Jpeg).unwrap();
    bytes.into_inner()
}
