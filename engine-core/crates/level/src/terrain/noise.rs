//! Smooth randomness that depends only on the place, so that it runs on across zones and can be made again.

use glam::{DVec2, I64Vec2};

/// Goes smoothly from 0 at `from` to 1 at `to`.
#[inline]
pub fn smoothstep(value: f64, from: f64, to: f64) -> f64 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// A number from 0 to 1 that looks unrelated to those of nearby cells and seeds.
#[inline]
pub fn cell_hash(cell: I64Vec2, seed: u64) -> f64 {
    let [x, y] = cell.to_array().map(|coordinate| coordinate as u64);
    let start = x.wrapping_mul(0x9e37_79b9_7f4a_7c15)
        ^ y.wrapping_mul(0xc2b2_ae3d_27d4_eb4f)
        ^ seed.wrapping_add(1).wrapping_mul(0xd6e8_feb8_6659_fd93);
    let mixed = [0xbf58_476d_1ce4_e5b9_u64, 0x94d0_49bb_1331_11eb]
        .iter()
        .fold(start, |bits, odd| (bits ^ (bits >> 29)).wrapping_mul(*odd));
    (mixed >> 11) as f64 / (1_u64 << 53) as f64
}

/// Value noise from 0 to 1, with features about one unit wide.
#[inline]
fn value_noise(at: DVec2, seed: u64) -> f64 {
    between_corners(at, |cell| cell_hash(cell, seed))
}

/// Value noise for a texture: `at` runs from 0 to 1, over so many features that it then repeats.
pub fn repeating(at: DVec2, features: [i64; 2], seed: u64) -> f64 {
    let features = I64Vec2::from(features);
    between_corners(at * features.as_dvec2(), |cell| cell_hash(cell.rem_euclid(features), seed))
}

/// Fractal noise from about 0 to 1, with smaller features on the large ones. Each layer is turned, which hides their
/// grids.
#[inline]
pub fn layered(mut at: DVec2, layers: u32, seed: u64) -> f64 {
    let mut sum = 0.0;
    let mut total_weight = 0.0;
    let mut weight = 1.0;
    for _ in 0..layers {
        at = at.rotate(DVec2::new(0.8, 0.6)) + 17.3;
        sum += value_noise(at, seed) * weight;
        total_weight += weight;
        at *= 2.1;
        weight *= 0.42;
    }
    sum / total_weight
}

/// Blends the values at the four corners of the cell that a point is in.
#[inline]
fn between_corners(at: DVec2, value: impl Fn(I64Vec2) -> f64) -> f64 {
    let cell = at.floor().as_i64vec2();
    let share = (at - at.floor()).map(|fraction| smoothstep(fraction, 0.0, 1.0));
    let corner = |x, y| value(cell.wrapping_add(I64Vec2::new(x, y)));
    let along = |row| corner(0, row) * (1.0 - share.x) + corner(1, row) * share.x;
    along(0) * (1.0 - share.y) + along(1) * share.y
}
