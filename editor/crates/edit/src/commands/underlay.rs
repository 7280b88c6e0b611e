//! What lies under the shapes in one image of a zone.
//!
//! An **underlay** is twice as high as its image. For each pixel that shapes have changed, its lower half has the pixel as
//! it was, and its upper half as they left it. All else is zero. Taking the shapes off is called **lifting**.
//!
//! Keeping both is what lets another program change the finished image: a pixel that is not as the shapes left it has
//! been changed since, and that change belongs to the ground beneath.

use engine_assets::Raster;
use engine_assets::raster::Pixel;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::{Ground, UnknownGround};
use engine_map::{ImageRole, Zone};
use glam::UVec2;
use image::ColorType;

const UNTOUCHED: Pixel = [0; 4];

#[derive(Clone, PartialEq)]
pub struct Underlay {
    pub image: Raster,
    is_of_heights: bool,
}

/// The path of an image's underlay. Every branch gives it the same one.
pub fn underlay_path(image_path: &str) -> String {
    let stem =
        image_path.rsplit_once('.').filter(|(_, end)| !end.contains(['\\', '/'])).map_or(image_path, |(stem, _)| stem);
    format!("{stem}-under.png")
}

impl Underlay {
    /// One that says that nothing has been done to an image of this size.
    pub fn blank(size: UVec2, role: &ImageRole) -> Self {
        let image = Raster::filled(size * UVec2::new(1, 2), ColorType::Rgba16, UNTOUCHED);
        Self { image, is_of_heights: *role == ImageRole::Heights }
    }

    /// That of a zone's image of this size, if the terrain names one.
    pub fn of(level: &Level, zone: &Zone, role: &ImageRole, size: UVec2) -> Result<Option<Self>, UnknownGround> {
        let Some(own_role) = role.underlay() else { return Ok(None) };
        Ok(level.known_image(zone, &own_role)?.map(|image| Self::fitted(&image, role, size)))
    }

    /// The underlay for an image of this size, which another program may have resized.
    pub fn fitted(image: &Raster, role: &ImageRole, size: UVec2) -> Self {
        let mut underlay = Self::blank(size, role);
        if image.size() == underlay.image.size() {
            underlay.image = image.deepened();
            return underlay;
        }
        let own_size = (image.size() / UVec2::new(1, 2)).max(UVec2::ONE);
        let scale = (own_size - 1).as_dvec2() / (size - 1).max(UVec2::ONE).as_dvec2();
        underlay.image = Raster::from_fn(underlay.image.size(), ColorType::Rgba16, |at| {
            let nearest = (at.with_y(at.y % size.y).as_dvec2() * scale).round().as_uvec2();
            image.get(nearest + UVec2::Y * (at.y / size.y) * own_size.y)
        });
        underlay
    }

    /// The underlay that leads from one image to another of its size.
    pub fn between(lifted: &Raster, finished: &Raster, role: &ImageRole) -> Self {
        let mut underlay = Self::blank(lifted.size(), role);
        for at in engine_assets::raster::grid(lifted.size()) {
            underlay.record(at, lifted.get(at), finished.get(at));
        }
        underlay
    }

    fn upper(&self, at: UVec2) -> UVec2 {
        at + UVec2::Y * (self.image.size().y / 2)
    }

    pub fn record(&mut self, at: UVec2, before: Pixel, after: Pixel) {
        let [before, after] = if before == after { [UNTOUCHED; 2] } else { [before, after] };
        self.image.set(at, before);
        self.image.set(self.upper(at), after);
    }

    pub fn is_blank(&self) -> bool {
        self.image == Raster::filled(self.image.size(), ColorType::Rgba16, UNTOUCHED)
    }

    /// A pixel of the finished image as it is without the shapes.
    #[inline]
    pub fn lifted_pixel(&self, at: UVec2, finished: Pixel) -> Pixel {
        self.carried(finished, self.image.get(self.upper(at)), self.image.get(at))
    }

    pub fn lifted(&self, finished: &Raster) -> Raster {
        let mut image = finished.clone();
        image.update([UVec2::ZERO, image.size() - 1], |at, pixel| self.lifted_pixel(at, pixel));
        image
    }

    /// The finished image from which [`Self::lifted`] gives this one.
    pub fn laid_on(&self, lifted: &Raster) -> Raster {
        let mut image = lifted.clone();
        image.update([UVec2::ZERO, image.size() - 1], |at, pixel| {
            self.carried(pixel, self.image.get(at), self.image.get(self.upper(at)))
        });
        image
    }

    /// Takes a pixel through the change `from` one `to` another. A height moves by as much. Limits and paint that are not
    /// those of `from` stay.
    #[inline]
    fn carried(&self, pixel: Pixel, from: Pixel, to: Pixel) -> Pixel {
        if from == to || (!self.is_of_heights && pixel != from) {
            return pixel;
        }
        let red = (i32::from(pixel[0]) + i32::from(to[0]) - i32::from(from[0])).clamp(0, u16::MAX.into()) as u16;
        let [_, green, blue, alpha] = if pixel[1..] == from[1..] { to } else { pixel };
        [red, green, blue, alpha]
    }
}

/// A zone's ground as it is without the shapes.
pub fn lifted_ground(level: &Level, zone: &Zone, mut ground: Ground) -> Result<Ground, UnknownGround> {
    if let Some(image) = &ground.lim_tex
        && let Some(underlay) = Underlay::of(level, zone, &ImageRole::Heights, image.size())?
    {
        ground.lim_tex = Some(underlay.lifted(image).into());
    }
    Ok(ground)
}
