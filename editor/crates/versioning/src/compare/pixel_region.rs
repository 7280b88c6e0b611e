//! The part of an image that a difference or a conflict covers.

use editor_edit::wording::counted;
use engine_assets::Raster;
use engine_assets::raster::grid;
use engine_base::path_spelling::same_path;
use engine_level::prelude::*;
use engine_map::{Map, Zone};
use glam::{DVec2, DVec3, UVec2};

use super::Figure;

/// Some pixels of an image, as their count and the rectangle around them.
#[derive(Clone, Copy, Default)]
pub struct PixelRegion {
    pub count: usize,
    /// The least and the greatest corner, both inside the region.
    bounds: Option<[UVec2; 2]>,
}

impl PixelRegion {
    pub fn add(&mut self, pixel: UVec2) {
        self.count += 1;
        self.bounds = Some(match self.bounds {
            Some([first, last]) => [first.min(pixel), last.max(pixel)],
            None => [pixel, pixel],
        });
    }

    /// The pixels that differ between two images of one size.
    pub fn differing(old: &Raster, new: &Raster) -> Self {
        let mut region = Self::default();
        for tile @ [first, last] in new.tiles_changed_from(Some(old)) {
            if new.matches_in(old, tile) {
                continue;
            }
            for pixel in grid(last - first + 1).map(|offset| first + offset) {
                if old.get(pixel) != new.get(pixel) {
                    region.add(pixel);
                }
            }
        }
        region
    }

    /// The region in words, with pixels counted from the top left as a paint program does.
    pub fn describe(&self, image_size: UVec2) -> String {
        let Some([first, last]) = self.bounds else { return counted(0, "pixel") };
        let top = image_size.y - 1 - last.y;
        let bottom = image_size.y - 1 - first.y;
        format!("{}, within ({}, {top}) to ({}, {bottom})", counted(self.count, "pixel"), first.x, last.x)
    }

    /// Where the region lies on the first zone that uses the image.
    pub fn figure(&self, map: &Map, path: &str, image_size: UVec2) -> Option<Figure> {
        let uses_image =
            |zone: &Zone| zone.terrain().is_some_and(|terrain| terrain.images().any(|own| same_path(own, path)));
        let zone = map.zones().iter().find(|zone| uses_image(zone))?;
        let mut figure = Figure::of_zone(zone);
        if let Some(corners) = self.bounds
            && let Some(zone_size) = zone.terrain()?.size
        {
            let cells = (image_size - 1).max(UVec2::ONE).as_dvec2();
            let [first, last] = corners.map(|pixel| (pixel.as_dvec2() / cells - DVec2::splat(0.5)) * zone_size);
            let middle = first.midpoint(last);
            figure.at.pos += DVec3::new(middle.x, 0.0, middle.y);
            figure.half_width = ((last - first).max_element() / 2.0).max(1.0);
        }
        Some(figure)
    }
}
