//! Value noise, and the LimTex images that hold a zone's heights and blocked ground.

use glam::{IVec2, Vec2};
use image::{ImageBuffer, Rgb};

/// Rises smoothly from 0 at `from` to 1 at `to`.
fn smoothstep(value: f32, from: f32, to: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Returns smooth value noise from 0 to 1, with features about one unit wide.
pub fn noise(at: Vec2) -> f32 {
    let corner = |x, y| {
        let cell = at.floor().as_ivec2() + IVec2::new(x, y);
        fastrand::Rng::with_seed(((cell.x as u64) << 32) ^ u64::from(cell.y as u32)).f32()
    };
    let share = (at - at.floor()).map(|fraction| smoothstep(fraction, 0.0, 1.0));
    let along = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * share.x;
    along(0) + (along(1) - along(0)) * share.y
}

/// Draws the LimTex of a square zone, at one pixel a unit.
/// `sample` gives a point's height from 0 to 1, and whether it is blocked.
pub fn lim_tex(centre: Vec2, size: u32, sample: impl Fn(Vec2) -> (f32, bool)) -> ImageBuffer<Rgb<u16>, Vec<u16>> {
    let half = size as f32 / 2.0;
    ImageBuffer::from_fn(size + 1, size + 1, |x, y| {
        let (height, is_blocked) = sample(centre + Vec2::new(x as f32 - half, half - y as f32));
        Rgb([(height * 65535.0).round() as u16, if is_blocked { u16::MAX } else { 0 }, 0])
    })
}
