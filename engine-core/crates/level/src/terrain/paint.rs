//! An image read as a `GroundTex`: how much of each of four textures is painted on the ground.
//!
//! It lies on a zone as a LimTex does. Red, green and blue are three of the shares, and transparency is the
//! fourth, so that an opaque black image paints nothing and image editors keep its colours.

use engine_assets::Raster;
use engine_assets::raster::Pixel;
use glam::{DVec2, UVec2, Vec4};

pub const UNPAINTED: Pixel = [0, 0, 0, u16::MAX];

/// The share of each texture in a pixel, from 0 to 1.
#[inline]
pub fn shares(pixel: Pixel) -> Vec4 {
    let [red, green, blue, alpha] = pixel;
    Vec4::from([red, green, blue, !alpha].map(f32::from)) / f32::from(u16::MAX)
}

/// The pixel that holds these shares.
#[inline]
pub fn pixel(shares: Vec4) -> Pixel {
    let [red, green, blue, fourth] = (shares * f32::from(u16::MAX) + 0.5).to_array().map(|share| share as u16);
    [red, green, blue, !fourth]
}

/// The shares at a place from (0, 0) to (1, 1), blended between the nearest pixels.
pub fn shares_at(image: &Raster, place: DVec2) -> Vec4 {
    let at = place.clamp(DVec2::ZERO, DVec2::ONE) * (image.size() - 1).as_dvec2();
    let cell = at.as_uvec2();
    let fraction = at.fract().as_vec2();
    let along =
        |y| shares(image.get(cell + UVec2::new(0, y))).lerp(shares(image.get(cell + UVec2::new(1, y))), fraction.x);
    along(0).lerp(along(1), fraction.y)
}
