//! An image of the whole sky, with what it takes to light a scene by it.
//!
//! The image is equirectangular. Its middle is at +Z, its right half towards +X, and its top row straight up.

mod prefilter;

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use half::f16;
use image::imageops::{self, FilterType};
use image::{ColorType, Rgb32FImage};

use crate::colour::to_linear;
use crate::image_file::{self, ImageError};
use crate::load::LoadError;
use crate::texture::mipmaps::halve;

/// The widest file that is read. A float image takes 16 bytes a pixel to decode.
pub const MAX_WIDTH: u32 = 8192;
/// The extensions that a panorama usually has.
pub const EXTENSIONS: &[&str] = &["hdr", "exr", "jpg", "jpeg", "png", "webp"];
/// The widest image that is kept.
const KEPT_WIDTH: u32 = 4096;
/// The width of the level that a perfect mirror shows.
const MIRROR_WIDTH: u32 = 512;
/// How many levels follow that one, each for a rougher surface.
pub const ROUGH_LEVELS: usize = 5;

/// Linear light, with an alpha of 1.
pub struct PanoramaLevel {
    pub size: [u32; 2],
    pub pixels: Vec<[f16; 4]>,
}

pub struct Panorama {
    /// Each is half the size of the one before. The last [`ROUGH_LEVELS`] are blurred as ever rougher surfaces
    /// reflect, where level n of those is for the roughness r with n / 5 = r (2 - r).
    pub levels: Vec<PanoramaLevel>,
    /// What a white, matte surface with the normal (x, y, z) shows: these times 1, x, y, z, xy, yz, xz, 3yy - 1 and
    /// xx - zz, which are the first spherical harmonics.
    pub irradiance: [Vec3; 9],
    /// The mean light from above, from around the horizon and from below.
    pub bands: [Vec3; 3],
}

impl Panorama {
    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, LoadError> {
        let [width, height] = image_file::inspect(bytes).map_err(|error| match error {
            ImageError::Unrecognised(_) | ImageError::Unsupported(_) => LoadError::NotAPanorama,
            other => other.into(),
        })?;
        if width > MAX_WIDTH || height > MAX_WIDTH / 2 {
            return Err(LoadError::PanoramaTooLarge { width, height, most: MAX_WIDTH });
        }
        let decoded = image_file::decode(bytes)?;
        let is_linear = matches!(decoded.color(), ColorType::Rgb32F | ColorType::Rgba32F);
        let mut image = decoded.into_rgb32f();
        for channel in image.iter_mut() {
            let light = if is_linear { *channel } else { to_linear(*channel) };
            // One pixel that is no number would spread over every blurred level.
            *channel = if light > 0.0 { light.min(f16::MAX.to_f32()) } else { 0.0 };
        }
        Ok(Self::of(image))
    }

    fn of(image: Rgb32FImage) -> Self {
        let mut sharp = vec![at_kept_size(image)];
        while let Some(last) = sharp.last()
            && last.height() > 4
        {
            sharp.push(half_of(last));
        }
        let mirror = sharp.partition_point(|level| level.width() > MIRROR_WIDTH);
        let rough = prefilter::rough_levels(&sharp[mirror..]);
        let small = &sharp[mirror + 2];
        Self {
            levels: sharp[..=mirror].iter().chain(&rough).map(PanoramaLevel::of).collect(),
            irradiance: prefilter::irradiance(small),
            bands: [0.0..0.35, 0.44..0.5, 0.55..1.0].map(|rows| mean_of_rows(small, rows)),
        }
    }
}

impl PanoramaLevel {
    fn of(image: &Rgb32FImage) -> Self {
        let pixels = image.pixels().map(|pixel| [pixel[0], pixel[1], pixel[2], 1.0].map(f16::from_f32));
        Self { size: image.dimensions().into(), pixels: pixels.collect() }
    }
}

/// The image twice as wide as high, and a power of two in width.
fn at_kept_size(mut image: Rgb32FImage) -> Rgb32FImage {
    let width = image.width().next_power_of_two().clamp(MIRROR_WIDTH, KEPT_WIDTH);
    // Halving takes a small share of the time and the memory that resizing does.
    if image.width() > width * 3 / 2 && image.height() > 1 {
        image = half_of(&image);
    }
    if image.dimensions() == (width, width / 2) {
        return image;
    }
    // Resizing clamps to 1, so the light is brought below that for the while.
    let peak = image.iter().copied().fold(1.0, f32::max);
    image.iter_mut().for_each(|channel| *channel /= peak);
    image = imageops::resize(&image, width, width / 2, FilterType::Triangle);
    image.iter_mut().for_each(|channel| *channel *= peak);
    image
}

fn half_of(image: &Rgb32FImage) -> Rgb32FImage {
    halve(image, |four| (four.iter().map(|pixel| Vec3::from(pixel.0)).sum::<Vec3>() / 4.0).to_array().into())
}

/// The mean of the rows between two shares of the height. A sun among them counts for no more than four times white.
fn mean_of_rows(image: &Rgb32FImage, shares: std::ops::Range<f32>) -> Vec3 {
    let is_among = |y: u32| shares.contains(&(y as f32 / image.height() as f32));
    let pixels = image.enumerate_pixels().filter(|(_, y, _)| is_among(*y));
    let lights: Vec<_> = pixels.map(|(.., pixel)| Vec3::from(pixel.0).min(Vec3::splat(4.0))).collect();
    lights.iter().sum::<Vec3>() / lights.len() as f32
}

/// The direction of a place on the image, which runs from 0 to 1 across and down.
pub fn direction_at(place: Vec2) -> Vec3 {
    let (across, forward) = ((place.x - 0.5) * TAU).sin_cos();
    let (level, up) = (place.y * PI).sin_cos();
    Vec3::new(across * level, up, forward * level)
}
