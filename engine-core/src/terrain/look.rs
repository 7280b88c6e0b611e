//! How ground built from a LimTex looks with no work from anyone: grass, rock where steep, sand where low.

use std::sync::{Arc, LazyLock};

use glam::{DVec2, I64Vec2, Vec3, Vec4};
use image::RgbaImage;

use crate::assets::model::{Material, TextureSlot, colour_bytes};
use crate::assets::texture::Texture;

/// How many units the detail texture covers before it repeats.
pub const DETAIL_SPAN: f64 = 12.0;

const LUSH: Vec3 = Vec3::new(0.36, 0.58, 0.25);
const DRY: Vec3 = Vec3::new(0.58, 0.69, 0.30);
const ROCK: Vec3 = Vec3::new(0.57, 0.54, 0.50);
const SAND: Vec3 = Vec3::new(0.84, 0.76, 0.55);

/// The sRGB colour at a place in the world, for a height above its zone's centre and the Y of the normal.
pub fn colour(at: DVec2, height: f64, flatness: f64) -> [u8; 4] {
    let patches = 0.65 * noise(at / 41.0, i64::MAX) + 0.35 * noise(at / 13.0, i64::MAX);
    let grass = LUSH.lerp(DRY, ramp(patches, 0.25, 0.8));
    let shore = grass.lerp(SAND, ramp(height + patches * 0.6, -0.1, -0.9));
    colour_bytes(shore.lerp(ROCK, ramp(flatness + patches * 0.08, 0.88, 0.78)).extend(1.0))
}

/// Fine grain that the colours are multiplied with.
pub fn material() -> Material {
    static DETAIL: LazyLock<Arc<Texture>> = LazyLock::new(|| {
        const SIDE: u32 = 256;
        Arc::new(Texture::new(RgbaImage::from_fn(SIDE, SIDE, |x, y| {
            let at = DVec2::new(x.into(), y.into()) / f64::from(SIDE);
            let octaves = [(6, 0.2), (19, 0.25), (53, 0.25), (128, 0.3)];
            let grain: f64 = octaves.iter().map(|&(period, share)| noise(at * period as f64, period) * share).sum();
            colour_bytes(Vec3::splat(0.80 + 0.22 * grain as f32).extend(1.0)).into()
        })))
    });
    Material {
        colour: Vec4::new(1.15, 1.15, 1.15, 1.0),
        texture: TextureSlot { source: None, image: Some(DETAIL.clone()) },
        ..Material::default()
    }
}

/// Goes smoothly from 0 at `from` to 1 at `to`.
fn ramp(value: f64, from: f64, to: f64) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    (t * t * (3.0 - 2.0 * t)) as f32
}

/// Smooth noise from 0 to 1 that repeats after `period`.
fn noise(at: DVec2, period: i64) -> f64 {
    let corner = |x, y| {
        let cell = at.floor().as_i64vec2().wrapping_add(I64Vec2::new(x, y)).rem_euclid(I64Vec2::splat(period));
        scramble((cell.x as u32).wrapping_mul(73_856_093) ^ (cell.y as u32).wrapping_mul(19_349_663))
    };
    let [x, y] = (at - at.floor()).to_array().map(|share| f64::from(ramp(share, 0.0, 1.0)));
    let along = |row| corner(0, row) * (1.0 - x) + corner(1, row) * x;
    along(0) * (1.0 - y) + along(1) * y
}

/// A number from 0 to 1 that looks unrelated to those of nearby seeds.
fn scramble(seed: u32) -> f64 {
    let mixed = [0x7feb_352d, 0x846c_a68b].iter().fold(seed, |bits, odd| (bits ^ (bits >> 16)).wrapping_mul(*odd));
    f64::from(mixed ^ (mixed >> 16)) / f64::from(u32::MAX)
}
