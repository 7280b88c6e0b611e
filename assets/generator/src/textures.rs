//! Grey patterns that the models' colours are multiplied with, and the normal maps that go with them.

use glam::vec3;
use image::{GrayImage, RgbImage};

pub const PLANKS: &str = "planks.png";
pub const STONES: &str = "stones.png";
pub const TILES: &str = "tiles.png";
const SIDE: u32 = 128;

pub fn all() -> [(&'static str, GrayImage); 3] {
    [(PLANKS, courses([16, 128], 0, 0.0)), (STONES, courses([32, 16], 16, 0.05)), (TILES, courses([16, 16], 8, 0.22))]
}

pub fn normal_map_name(pattern: &str) -> String {
    pattern.replace(".png", "-normal.png")
}

/// The normals of a surface that stands higher where a pattern is lighter.
pub fn normal_map(pattern: &GrayImage) -> RgbImage {
    const STEEPNESS: f32 = 3.5;
    RgbImage::from_fn(SIDE, SIDE, |x, y| {
        let height = |right: u32, down: u32| f32::from(pattern[((x + right) % SIDE, (y + down) % SIDE)][0]) / 255.0;
        let [rise_right, rise_down] = [height(1, 0) - height(SIDE - 1, 0), height(0, 1) - height(0, SIDE - 1)];
        let normal = vec3(-rise_right * STEEPNESS, rise_down * STEEPNESS, 1.0).normalize();
        (normal * 127.5 + 128.0).to_array().map(|channel| channel as u8).into()
    })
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
