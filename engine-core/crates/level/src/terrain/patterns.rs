//! The built-in textures of the ground, made when they are first needed.

use std::f64::consts::TAU;
use std::sync::{Arc, OnceLock};

use engine_assets::GroundSurface;
use engine_assets::model::{colour_bytes, to_srgb};
use engine_assets::texture::Texture;
use engine_map::project::Pattern;
use glam::{DVec2, DVec3, I64Vec2, Vec3};
use image::RgbaImage;

use super::noise::{cell_hash, repeating, smoothstep};

const SIDE: u32 = 256;

/// Lush grass, dry grass, sand and rock, as linear light.
pub const TINTS: [Vec3; 4] = [
    Vec3::new(0.11, 0.30, 0.05),
    Vec3::new(0.29, 0.43, 0.075),
    Vec3::new(0.66, 0.53, 0.27),
    Vec3::new(0.29, 0.26, 0.22),
];

/// Three patterns in one, each from 0 to 1 as linear light: the grain of grass, that of rock, and broad patches.
pub fn grain() -> &'static Arc<Texture> {
    static MADE: OnceLock<Arc<Texture>> = OnceLock::new();
    let pattern = |at: DVec2| {
        encoded(Vec3::new(grass_grain(at), rock_grain(at), octaves(at, &[(6, 0.6), (19, 0.28), (47, 0.12)], 4) as f32))
    };
    MADE.get_or_init(|| Arc::new(Texture::new(image(pattern))))
}

/// A built-in material. With no pattern, it is a plain grey.
pub fn surface(pattern: Option<Pattern>) -> Arc<GroundSurface> {
    static MADE: [OnceLock<Arc<GroundSurface>>; 8] = [const { OnceLock::new() }; 8];
    let colour: fn(DVec2) -> DVec3 = match pattern {
        Some(Pattern::Road) => road,
        Some(Pattern::Cobbles) => cobbles,
        Some(Pattern::Field) => field,
        Some(Pattern::Snow) => snow,
        Some(Pattern::Grass) => |at| encoded(TINTS[0] * (0.62 + 0.7 * grass_grain(at))),
        Some(Pattern::Sand) => |at| encoded(TINTS[2] * (0.8 + 0.4 * grass_grain(at))),
        Some(Pattern::Rock) => |at| encoded(TINTS[3] * (0.45 + 1.1 * rock_grain(at))),
        None => |at| DVec3::splat(0.45 + 0.15 * f64::from(grass_grain(at))),
    };
    let made = &MADE[pattern.map_or(MADE.len() - 1, |pattern| pattern as usize)];
    made.get_or_init(|| Arc::new(GroundSurface::of_colours(image(colour)))).clone()
}

fn image(srgb: fn(DVec2) -> DVec3) -> RgbaImage {
    let pixel =
        |x, y| colour_bytes(srgb(DVec2::new(f64::from(x), f64::from(y)) / f64::from(SIDE)).as_vec3().extend(1.0));
    RgbaImage::from_fn(SIDE, SIDE, |x, y| pixel(x, y).into())
}

fn encoded(light: Vec3) -> DVec3 {
    light.map(to_srgb).as_dvec3()
}

fn grass_grain(at: DVec2) -> f32 {
    octaves(at, &[(6, 0.2), (19, 0.25), (53, 0.25), (128, 0.3)], 1) as f32
}

fn rock_grain(at: DVec2) -> f32 {
    let crack = smoothstep((octaves(at, &[(5, 0.75), (17, 0.25)], 2) - 0.5).abs(), 0.0, 0.035);
    (octaves(at, &[(4, 0.35), (13, 0.3), (41, 0.2), (128, 0.15)], 3) * (0.72 + 0.28 * crack)) as f32
}

/// Sums layers of noise that tiles, each given by how many features it has a side and by its weight.
fn octaves(at: DVec2, layers: &[(i64, f64)], seed: u64) -> f64 {
    layers.iter().map(|&(features, share)| repeating(at, [features; 2], seed) * share).sum()
}

fn road(at: DVec2) -> DVec3 {
    let earth = DVec3::new(0.56, 0.44, 0.30)
        .lerp(DVec3::new(0.74, 0.63, 0.45), octaves(at, &[(5, 0.4), (23, 0.3), (110, 0.3)], 5));
    earth.lerp(DVec3::new(0.76, 0.72, 0.64), smoothstep(octaves(at, &[(60, 0.7), (9, 0.3)], 6), 0.76, 0.82))
}

fn cobbles(at: DVec2) -> DVec3 {
    const STONES: i64 = 9;
    // The stones are the cells of a Voronoi diagram, with a gap where the two nearest are about as near.
    let at_stones = at * STONES as f64;
    let mut nearest = f64::INFINITY;
    let mut second_nearest = f64::INFINITY;
    let mut shade = 0.0;
    for step in 0..9 {
        let cell = at_stones.as_i64vec2() + I64Vec2::new(step % 3, step / 3) - 1;
        let random = |seed| cell_hash(cell.rem_euclid(I64Vec2::splat(STONES)), seed);
        let distance = at_stones.distance(cell.as_dvec2() + 0.2 + 0.6 * DVec2::new(random(7), random(8)));
        if distance < nearest {
            second_nearest = nearest;
            nearest = distance;
            shade = random(9);
        } else if distance < second_nearest {
            second_nearest = distance;
        }
    }
    let stone = DVec3::new(0.52, 0.51, 0.50).lerp(DVec3::new(0.70, 0.66, 0.58), shade);
    let worn = stone * (0.92 + 0.16 * octaves(at, &[(40, 0.5), (120, 0.5)], 10) - 0.1 * nearest);
    DVec3::new(0.35, 0.31, 0.24).lerp(worn, smoothstep(second_nearest - nearest, 0.02, 0.16))
}

fn field(at: DVec2) -> DVec3 {
    let ridge = 0.5 + 0.5 * ((at.x + 0.012 * octaves(at, &[(7, 1.0)], 11)) * 5.0 * TAU).sin();
    let soil = DVec3::new(0.37, 0.27, 0.18) * (0.85 + 0.4 * octaves(at, &[(30, 0.5), (100, 0.5)], 12));
    let crop = DVec3::new(0.72, 0.60, 0.24).lerp(DVec3::new(0.90, 0.78, 0.38), repeating(at, [128, 48], 13));
    soil.lerp(crop, smoothstep(ridge + 0.5 * octaves(at, &[(70, 1.0)], 14), 0.4, 0.7))
}

fn snow(at: DVec2) -> DVec3 {
    DVec3::new(0.82, 0.86, 0.93).lerp(DVec3::splat(0.97), octaves(at, &[(6, 0.5), (25, 0.3), (120, 0.2)], 15))
}
