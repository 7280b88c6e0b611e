//! The images that give a zone's ground its look: the shares of its textures, its tint, and where cover is sown.
//!
//! Each lies on the zone as a LimTex does. In a `GroundTex`, red, green and blue are three of the shares, and
//! transparency is the fourth, so that an opaque black image paints nothing and image editors keep its colours. Any
//! further texture has an image of its own, with its share in red.

use std::sync::Arc;

use engine_assets::Raster;
use engine_assets::raster::Pixel;
use engine_map::prelude::*;
use engine_map::project::GroundSettings;
use engine_map::{ImageRole, Terrain};
use glam::{DVec2, UVec2, Vec3, Vec4};

pub const UNPAINTED: Pixel = [0, 0, 0, u16::MAX];

/// The pixel that has no effect in an image of some role, other than the LimTex.
pub fn blank(role: &ImageRole) -> Pixel {
    if *role == ImageRole::Tint { [u16::MAX; 4] } else { UNPAINTED }
}

/// The paint of one zone, with each image as an `I`. What the project does not know is left out.
#[derive(Clone)]
pub struct Paint<I> {
    pub images: Vec<PaintImage<I>>,
}

#[derive(Clone)]
pub struct PaintImage<I> {
    pub role: ImageRole,
    pub image: I,
    pub meaning: Meaning,
}

/// What an image stands for. The indices are of the project's lists.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    /// The texture of each channel.
    Textures([Option<usize>; 4]),
    Tint,
    /// Red is where this cover is sown, and green where it is cleared.
    Cover(usize),
}

impl<I> Default for Paint<I> {
    fn default() -> Self {
        Self { images: Vec::new() }
    }
}

impl<I> Paint<I> {
    pub(crate) fn of(terrain: &Terrain, settings: &GroundSettings, image_at: impl Fn(&str) -> I) -> Self {
        let image = |(role, path): (ImageRole, &str)| {
            let meaning = match &role {
                ImageRole::Paint => Meaning::Textures(settings.textures_of_channels(terrain)),
                ImageRole::Texture(name) => {
                    Meaning::Textures([Some(settings.find_texture(name.as_str())?), None, None, None])
                }
                ImageRole::Tint => Meaning::Tint,
                ImageRole::Cover(name) => Meaning::Cover(settings.cover_named(name.as_str()).ok()?),
                ImageRole::Heights | ImageRole::Holes | ImageRole::Underlay(_) => return None,
            };
            Some(PaintImage { role, image: image_at(path), meaning })
        };
        Self { images: terrain.images_by_role().filter_map(image).collect() }
    }

    /// The same paint with other images. One for which `convert` gives `None` is left out.
    pub fn try_map<J, E>(
        &self,
        mut convert: impl FnMut(&ImageRole, &I) -> Result<Option<J>, E>,
    ) -> Result<Paint<J>, E> {
        let mut images = Vec::new();
        for PaintImage { role, image, meaning } in &self.images {
            images.extend(convert(role, image)?.map(|image| PaintImage {
                role: role.clone(),
                image,
                meaning: *meaning,
            }));
        }
        Ok(Paint { images })
    }

    /// Each texture that is painted, with the image and the channel that hold its share.
    pub fn layers(&self) -> impl Iterator<Item = (usize, &I, usize)> {
        self.images.iter().flat_map(|own| {
            let textures = if let Meaning::Textures(textures) = own.meaning { textures } else { [None; 4] };
            textures.into_iter().enumerate().filter_map(|(channel, texture)| Some((texture?, &own.image, channel)))
        })
    }

    /// The index of each texture that the zone shows: those that are painted, and then those that rules lay.
    pub fn textures_in_use(&self, settings: &GroundSettings) -> impl Iterator<Item = usize> {
        let of_rules = settings.rules.iter().filter_map(|rule| settings.find_texture(&rule.texture));
        self.layers().map(|(texture, ..)| texture).chain(of_rules)
    }

    pub fn image_of(&self, meaning: Meaning) -> Option<&I> {
        self.images.iter().find(|own| own.meaning == meaning).map(|own| &own.image)
    }
}

impl Paint<Arc<Raster>> {
    /// Each texture that is painted at a place from (0, 0) to (1, 1), with its share there.
    pub fn textures_at(&self, place: DVec2) -> impl Iterator<Item = (usize, f32)> {
        self.images.iter().flat_map(move |own| {
            let (textures, shares) = match own.meaning {
                Meaning::Textures(textures) => (textures, shares_at(&own.image, place)),
                Meaning::Tint | Meaning::Cover(_) => ([None; 4], Vec4::ZERO),
            };
            let pairs = textures.into_iter().zip(shares.to_array());
            pairs.filter_map(|(texture, share)| Some((texture.filter(|_| share > 0.0)?, share)))
        })
    }

    /// The sRGB colour that multiplies the ground at a place.
    pub fn tint_at(&self, place: DVec2) -> Vec3 {
        self.image_of(Meaning::Tint).map_or(Vec3::ONE, |image| shares_at(image, place).truncate())
    }
}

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
