//! An image read as a `GroundTex`: how much of each of four textures is painted on the ground.
//!
//! It lies on a zone as a LimTex does. Red, green and blue are three of the shares, and transparency is the
//! fourth, so that an opaque black image paints nothing and image editors keep its colours.

use engine_assets::Raster;
use engine_assets::raster::Pixel;
use glam::{DVec2, UVec2, Vec4};

pub const UNPAINTED: Pixel = [0, 0, 0, u16::MAX];

#[inline]
pub fn shares([red, green, blue, alpha]: Pixel) -> Vec4 {
    Vec4::from([red, green, blue, !alpha].map(f32::from)) / f32::from(u16::MAX)
}

#[inline]
pub fn pixel(shares: Vec4) -> Pixel {
    let [red, green, blue, fourth] = (shares * f32::from(u16::MAX) + 0.5).to_array().map(|it| it as u16);
    [red, green, blue, !fourth]
}

pub fn shares_at(image: &Raster, place: DVec2) -> Vec4 {
    let at = place.clamp(DVec2::ZERO, DVec2::ONE) * (image.size() - 1).as_dvec2();
    let (cell, past) = (at.as_uvec2(), at.fract().as_vec2());
    let along = |y| shares(image.get(cell + UVec2::new(0, y))).lerp(shares(image.get(cell + UVec2::new(1, y))), past.x);
    along(0).lerp(along(1), past.y)
}
