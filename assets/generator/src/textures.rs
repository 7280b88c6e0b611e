//! Grey patterns that the models' colours are multiplied with.

use image::GrayImage;

pub const PLANKS: &str = "planks.png";
pub const STONES: &str = "stones.png";
pub const TILES: &str = "tiles.png";
const SIDE: u32 = 128;

pub fn all() -> [(&'static str, GrayImage); 3] {
    [(PLANKS, courses([16, 128], 0, 0.0)), (STONES, courses([32, 16], 16, 0.05)), (TILES, courses([16, 16], 8, 0.22))]
}

/// Draws rows of blocks. Every other row is shifted by `shift`, and each block is darker at its top by `shading`.
fn courses([width, height]: [u32; 2], shift: u32, shading: f32) -> GrayImage {
    GrayImage::from_fn(SIDE, SIDE, |x, y| {
        let row = y / height;
        let x = (x + y / height % 2 * shift) % SIDE;
        let tone = 0.84 + 0.16 * fastrand::Rng::with_seed(u64::from(row * 64 + x / width)).f32();
        let shade = 1.0 - shading * (1.0 - (y % height) as f32 / height as f32);
        let joint = if x.is_multiple_of(width) || y.is_multiple_of(height) { 0.68 } else { 1.0 };
        [(255.0 * tone * shade * joint) as u8].into()
    })
}
