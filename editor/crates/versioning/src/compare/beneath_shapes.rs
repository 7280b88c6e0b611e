//! Compares terrain images as they are beneath the shapes, so that a road's own work is no difference.

use std::sync::Arc;

use editor_edit::commands::Underlay;
use engine_assets::Raster;
use engine_assets::raster::grid;
use engine_base::path_spelling::same_path;
use engine_level::prelude::*;
use engine_map::{ImageRole, Map};
use glam::UVec2;

use super::ImageChange;

/// Gives the pixels of an image of one version, if they are known.
pub type ReadImage<'a> = &'a dyn Fn(&str) -> Option<Arc<Raster>>;

/// The role of an image that shapes lie on, and the path of its underlay.
pub fn underlay_of<'a>(map: &'a Map, path: &str) -> Option<(ImageRole, &'a str)> {
    let mut terrains = map.zones().iter().filter_map(|zone| zone.terrain()).filter(|terrain| terrain.has_underlay());
    terrains.find_map(|terrain| {
        let (role, _) = terrain.images_by_role().find(|(_, own)| same_path(own, path))?;
        let underlay = terrain.image(&role.underlay()?)?;
        Some((role, underlay))
    })
}

fn lifted(map: &Map, path: &str, read: ReadImage<'_>) -> Option<Arc<Raster>> {
    let image = read(path)?;
    let Some((role, underlay)) = underlay_of(map, path) else { return Some(image) };
    Some(Underlay::fitted(&*read(underlay)?, &role, image.size()).lifted(&image).into())
}

/// What remains of a `change` to an image once the shapes of the old and the new map are taken off.
pub fn without_shapes(change: ImageChange, maps: [&Map; 2], path: &str, reads: [ReadImage<'_>; 2]) -> ImageChange {
    if maps.iter().all(|map| underlay_of(map, path).is_none()) {
        return change;
    }
    match [0, 1].map(|side| lifted(maps[side], path, reads[side])) {
        [Some(old), Some(new)] => ImageChange::of(&old, &new).unwrap_or(ImageChange::ByShapes),
        _ => change,
    }
}

/// Whether an image that the old map lacks holds any work but that of shapes.
pub fn holds_other_work(map: &Map, path: &str, read: ReadImage<'_>) -> bool {
    lifted(map, path, read).is_some_and(|image| grid(image.size()).any(|at| image.get(at) != image.get(UVec2::ZERO)))
}
