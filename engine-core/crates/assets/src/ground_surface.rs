//! The images of one material of the ground, packed as the renderer samples them.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use image::imageops::FilterType;
use image::{DynamicImage, RgbaImage};

use crate::cache::Dependencies;
use crate::error::AssetError;
use crate::image_file;
use crate::limits::MAX_IMAGE_BYTES;
use crate::load::{self, LoadError};
use crate::locator::Locator;
use crate::texture::mipmaps;

/// The roughness of a material that has no map of it, from 0 to 255.
const USUAL_ROUGHNESS: u8 = 217;
/// How deep the bumps of a material with no normal map are, as a share of its width.
const BUMP_DEPTH: f32 = 0.012;

/// The maps that go with a colour image, each by a path as a map would write it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct GroundMaps {
    pub normal: Option<String>,
    pub roughness: Option<String>,
    pub height: Option<String>,
    /// Whether green points down in the normal map.
    pub is_normal_flipped: bool,
    /// The most pixels a side that are kept, which is a power of two.
    pub longest_side: u32,
}

/// Two square images whose sides are a power of two, each with its mipmaps.
pub struct GroundSurface {
    /// sRGB, with the height in alpha.
    pub colour: Vec<RgbaImage>,
    /// The normal with green up, and the roughness in alpha.
    pub relief: Vec<RgbaImage>,
}

impl GroundSurface {
    /// A surface that stands higher wherever it is lighter. The image must be square, with a side that is a power of two.
    pub fn of_colours(mut colour: RgbaImage) -> Self {
        set_heights_from_brightness(&mut colour);
        let relief = relief_of(&colour);
        Self::new(colour, relief)
    }

    fn new(colour: RgbaImage, relief: RgbaImage) -> Self {
        Self { colour: mipmaps::of_colours_and_data(colour), relief: mipmaps::of_data(relief) }
    }

    pub fn side(&self) -> u32 {
        self.colour[0].width()
    }

    pub fn bytes(&self) -> usize {
        self.colour.iter().chain(&self.relief).map(|level| level.len()).sum()
    }

    /// Reads a colour image and its maps. Alpha is the height in the one and the roughness in the normal map, unless
    /// those have maps of their own.
    pub(crate) fn load(
        file: &Path,
        maps: &GroundMaps,
        locator: &Locator,
        dependencies: &RefCell<Dependencies>,
    ) -> Result<Arc<Self>, LoadError> {
        let image = decode(locator, file)?;
        let side = image.width().max(image.height()).next_power_of_two().clamp(4, maps.longest_side);
        let read = |written: &Option<String>| {
            let Some(written) = written else { return Ok(None) };
            let found = locator.locate(written);
            let other = found.inspect_err(|_| dependencies.borrow_mut().missing.push(vec![written.clone()]))?;
            dependencies.borrow_mut().record(&other);
            let image = decode(locator, &other).map_err(|cause| AssetError::bad(&other, cause))?;
            Ok::<_, AssetError>(Some(squared(image, side)))
        };
        let mut colour = squared(image, side);
        match read(&maps.height)? {
            Some(height) => copy_green_to_alpha(&height, &mut colour),
            None if !has_varied_alpha(&colour) => set_heights_from_brightness(&mut colour),
            None => {}
        }
        let mut relief = match read(&maps.normal)? {
            Some(normal) => as_relief(normal, maps.is_normal_flipped),
            None => relief_of(&colour),
        };
        // Green is also where a packed map of occlusion, roughness and metal has it.
        if let Some(roughness) = read(&maps.roughness)? {
            copy_green_to_alpha(&roughness, &mut relief);
        }
        Ok(Arc::new(Self::new(colour, relief)))
    }
}

fn decode(locator: &Locator, file: &Path) -> Result<DynamicImage, LoadError> {
    Ok(image_file::decode(&load::bytes(locator, file, MAX_IMAGE_BYTES)?)?)
}

fn squared(image: DynamicImage, side: u32) -> RgbaImage {
    let image = image.into_rgba8();
    if image.dimensions() == (side, side) {
        image
    } else {
        image::imageops::resize(&image, side, side, FilterType::Triangle)
    }
}

fn has_varied_alpha(image: &RgbaImage) -> bool {
    let first = image.get_pixel(0, 0)[3];
    image.pixels().any(|pixel| pixel[3] != first)
}

fn copy_green_to_alpha(from: &RgbaImage, to: &mut RgbaImage) {
    for (from, to) in from.pixels().zip(to.pixels_mut()) {
        to[3] = from[1];
    }
}

/// The mean becomes half the full height, so that a light material does not bury a dark one.
fn set_heights_from_brightness(image: &mut RgbaImage) {
    let brightness =
        |pixel: &image::Rgba<u8>| (i64::from(pixel[0]) + 2 * i64::from(pixel[1]) + i64::from(pixel[2])) / 4;
    let mean = image.pixels().map(brightness).sum::<i64>() / image.pixels().len() as i64;
    for pixel in image.pixels_mut() {
        pixel[3] = (128 + 2 * (brightness(pixel) - mean)).clamp(0, 255) as u8;
    }
}

fn as_relief(mut normal: RgbaImage, is_flipped: bool) -> RgbaImage {
    let has_roughness = has_varied_alpha(&normal);
    for pixel in normal.pixels_mut() {
        if is_flipped {
            pixel[1] = !pixel[1];
        }
        if !has_roughness {
            pixel[3] = USUAL_ROUGHNESS;
        }
    }
    normal
}

/// The normals of the heights in an image's alpha.
fn relief_of(colour: &RgbaImage) -> RgbaImage {
    let side = colour.width();
    let height = |x: u32, y: u32| f32::from(colour.get_pixel(x % side, y % side)[3]) / 255.0;
    // Finer pixels hold more noise, and not steeper bumps.
    let steepness = BUMP_DEPTH * side.min(256) as f32 / 2.0;
    RgbaImage::from_fn(side, side, |x, y| {
        let rightwards = height(x + 1, y) - height(x + side - 1, y);
        let upwards = height(x, y + side - 1) - height(x, y + 1);
        let normal = Vec3::new(-rightwards * steepness, -upwards * steepness, 1.0).normalize();
        let [red, green, blue] = (normal * 127.5 + 128.0).to_array().map(|channel| channel as u8);
        [red, green, blue, USUAL_ROUGHNESS].into()
    })
}
