//! One tiling texture of noise, for the ripples of water and for clouds.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use engine_assets::model::colour_bytes;
use engine_assets::texture::data_mipmaps;
use engine_level::terrain::noise::{cell_hash, repeating};
use glam::{DVec2, I64Vec2, Vec2, Vec4};
use image::RgbaImage;

use crate::device::Gpu;

const SIDE: u32 = 256;
const WAVES: i64 = 40;

/// `noise` in common.wgsl, which describes the channels.
pub fn texture(gpu: &Gpu) -> wgpu::TextureView {
    static LEVELS: LazyLock<Vec<RgbaImage>> = LazyLock::new(|| data_mipmaps(image()));
    let levels: Vec<_> = LEVELS.iter().map(|level| &level.as_raw()[..]).collect();
    gpu.filled_texture("noise", [SIDE; 2], wgpu::TextureFormat::Rgba8Unorm, &levels)
}

/// A sine wave that fits the texture a whole number of times each way.
struct Wave {
    cycles: I64Vec2,
    phase: i64,
    slope: Vec2,
}

fn image() -> RgbaImage {
    let side = i64::from(SIDE);
    let cosines: Vec<_> = (0..SIDE).map(|step| (step as f32 / SIDE as f32 * TAU).cos()).collect();
    let wave = |index: i64| {
        let random = |seed| cell_hash(I64Vec2::new(index, 0), seed);
        let direction = DVec2::from_angle(index as f64 * 2.4);
        let cycles = (direction * (3.0 + 20.0 * random(1).powi(2))).round().as_i64vec2();
        Wave { cycles, phase: (random(2) * side as f64) as i64, slope: cycles.as_vec2().normalize() * 0.05 }
    };
    let waves: Vec<_> = (0..WAVES).map(wave).collect();
    RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        let pixel = I64Vec2::new(x.into(), y.into());
        let slope_of =
            |wave: &Wave| wave.slope * cosines[(wave.cycles.dot(pixel) + wave.phase).rem_euclid(side) as usize];
        let slope = waves.iter().map(slope_of).sum::<Vec2>() + 0.5;
        let at = pixel.as_dvec2() / side as f64;
        let octaves = |layers: &[(i64, f64)], seed| {
            layers.iter().map(|&(features, share)| repeating(at, [features; 2], seed) * share).sum::<f64>() as f32
        };
        let broad = (octaves(&[(7, 0.45), (16, 0.28), (37, 0.17), (83, 0.1)], 3) - 0.5) * 1.5 + 0.5;
        let fine = octaves(&[(13, 0.45), (31, 0.33), (71, 0.22)], 4);
        colour_bytes(Vec4::new(slope.x, slope.y, broad, fine)).into()
    })
}
