//! Small pictures of a heightmap and of a mask, with +Z at the top.

use editor_edit::commands::land::Field;
use glam::{DVec2, DVec3, IVec2, UVec2, Vec3};
use image::RgbImage;

/// The relief is drawn this high for its width, whatever heights it will be given.
const STEEPNESS: f64 = 0.2;
/// The colours of the lowest ground, of the middle and of the highest.
const TINTS: [Vec3; 3] = [Vec3::new(0.33, 0.5, 0.3), Vec3::new(0.72, 0.63, 0.45), Vec3::ONE];

/// The heights as a relief map that is lit from the top left.
pub fn shaded_preview(shares: &Field, longest_side: u32) -> RgbImage {
    let small = fitted(shares, longest_side);
    let [low, high] = small.extremes();
    let height = |at: IVec2| (small.get(at) - low) / (high - low).max(1e-6);
    let towards_sun = DVec3::new(-1.0, 1.0, 1.4).normalize();
    picture(&small, |at| {
        let rise = |way: IVec2| f64::from(height(at + way) - height(at - way)) / 2.0;
        let slope = DVec2::new(rise(IVec2::X), rise(IVec2::Y)) * STEEPNESS * f64::from(longest_side);
        let light = 0.3 + 0.8 * (-slope).extend(1.0).normalize().dot(towards_sun).max(0.0);
        let level = height(at) * 2.0;
        TINTS[0].lerp(TINTS[1], level.min(1.0)).lerp(TINTS[2], (level - 1.0).max(0.0)) * light as f32
    })
}

pub fn mask_preview(mask: &Field, longest_side: u32) -> RgbImage {
    let small = fitted(mask, longest_side);
    picture(&small, |at| Vec3::splat(small.get(at)))
}

fn fitted(field: &Field, longest_side: u32) -> Field {
    let cells = field.cells().as_dvec2();
    field.resized((cells / cells.max_element() * f64::from(longest_side - 1)).round().as_uvec2().max(UVec2::ONE))
}

fn picture(field: &Field, colour: impl Fn(IVec2) -> Vec3) -> RgbImage {
    let size = field.size();
    RgbImage::from_fn(size.x, size.y, |x, y| {
        (colour(UVec2::new(x, size.y - 1 - y).as_ivec2()) * 255.0).to_array().map(|channel| channel as u8).into()
    })
}
