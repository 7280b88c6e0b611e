//! The world from straight above, with +Z at the top, in the light of a clear day. It is drawn in tiles, so no graphics
//! driver limits its size.

use std::collections::BTreeSet;

use editor_edit::check::check_files;
use engine_assets::raster::grid;
use engine_base::space::{Bounds, Footprint, facing};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::{Camera, Placed, Scene, bounds_of};
use engine_render::{Content, Gpu, Quality, Renderer, Target, View};
use glam::{DVec2, UVec2, Vec3Swizzles};
use image::{ImageFormat, RgbaImage};

use super::encoding::encode_image;
use super::{ExportError, Loss, Scope, damaged_text};

/// The most pixels that a side of a picture can have.
pub const LONGEST_SIDE: u32 = 16_384;
/// The most pixels that a side of a tile has.
const TILE_SIDE: u32 = 2048;

/// The ground that a picture of some zones shows. `None` if they have none.
pub fn area(level: &Level, scene: &Scene, scope: &Scope) -> Option<Footprint> {
    let footprint =
        |zone: usize| Some(scene.zones()[zone].ground.as_ref()?.footprint.moved(level.map.zones()[zone].centre().xz()));
    let footprints = scope.zone_indices(&level.map).into_iter().filter_map(footprint);
    let area = footprints.reduce(|all, next| Footprint { min: all.min.min(next.min), max: all.max.max(next.max) })?;
    (area.size().min_element() > 0.0).then_some(area)
}

/// The size of a picture that has the proportions of an area.
pub fn size_for(area: Footprint, longest_side: u32) -> [u32; 2] {
    (area.size() / area.size().max_element() * f64::from(longest_side)).round().as_uvec2().max(UVec2::ONE).into()
}

/// The indices of all zones in the locations of a scope, since a lake or a roof may reach in from next door.
fn drawn_zones(level: &Level, scope: &Scope) -> BTreeSet<usize> {
    scope.zone_indices(&level.map).into_iter().flat_map(|zone| level.map.locations().of_zone(zone).zones()).collect()
}

/// The picture as a PNG, and what it is drawn without because that cannot be read.
pub(super) fn export(level: &Level, scope: &Scope, size: [u32; 2]) -> Result<(Vec<u8>, Vec<Loss>), ExportError> {
    let (picture, _) = draw(level, scope, size, Quality::High)?;
    let bytes = encode_image(picture, ImageFormat::Png)?;
    let drawn = drawn_zones(level, scope);
    let is_drawn = |zone| level.map.zone_index(zone).is_some_and(|index| drawn.contains(&index));
    let mut losses = Vec::new();
    for located in check_files(level) {
        if located.problem.zone.is_none_or(is_drawn) {
            losses.push(Loss::UnreadableFile { problem: located.problem.message });
        }
    }
    losses.extend(damaged_text(&level.map));
    Ok((bytes, losses))
}

/// The picture, which is transparent where there is no ground, and the area of the world that it covers.
pub fn draw(
    level: &Level,
    scope: &Scope,
    size: [u32; 2],
    quality: Quality,
) -> Result<(RgbaImage, Footprint), ExportError> {
    let size = UVec2::from(size);
    if size.max_element() > LONGEST_SIDE {
        return Err(ExportError::PictureTooLarge { longest_side: LONGEST_SIDE });
    }
    let scene = Scene::of(level);
    let ground = area(level, &scene, scope).ok_or(ExportError::NoGround)?;
    let placed: Vec<Placed> =
        drawn_zones(level, scope).into_iter().flat_map(|zone| scene.zones()[zone].placed()).collect();
    let bounds = bounds_of(placed.iter().cloned());
    let units_per_pixel = (ground.size() / size.as_dvec2()).max_element();
    let shown = Footprint::centred(size.as_dvec2() * units_per_pixel).moved(ground.centre());
    let top_left = DVec2::new(shown.min.x, shown.max.y);
    let tile_pixels = size.min(UVec2::splat(TILE_SIDE));
    let tile_units = tile_pixels.as_dvec2() * units_per_pixel;
    let tile_counts = UVec2::new(size.x.div_ceil(tile_pixels.x), size.y.div_ceil(tile_pixels.y));

    let gpu = Gpu::headless()?;
    let target = Target::new(&gpu, tile_pixels.into(), quality)?;
    let mut renderer = gpu.guarded(|| Renderer::new(gpu.clone()))?;
    let mut picture = RgbaImage::new(size.x, size.y);
    for corner in grid(tile_counts).map(|tile| tile * tile_pixels) {
        // The picture's rows run down, against Z.
        let centre = top_left + (corner.as_dvec2() * units_per_pixel + tile_units / 2.0) * DVec2::new(1.0, -1.0);
        let view = view_from_above(centre, tile_units, &bounds);
        renderer.try_draw(&target, &view, Content { placed: &placed, ..Content::default() })?;
        image::imageops::replace(&mut picture, &target.read(&gpu)?, corner.x.into(), corner.y.into());
    }
    Ok((picture, shown))
}

/// An orthographic view of a rectangle of the world, which takes in all the heights of `bounds`.
fn view_from_above(centre: DVec2, size: DVec2, bounds: &Bounds) -> View {
    let eye = centre.extend(bounds.max.y + 1.0).xzy();
    let depth = bounds.max.y - bounds.min.y + 2.0;
    let camera = Camera::new(eye, facing(0.0, std::f64::consts::FRAC_PI_2));
    let camera = Camera { orthographic: Some(size.y / 2.0), near: 0.0, far: depth + size.length(), ..camera };
    View { sky: false, focus: depth + size.max_element(), ..View::new(camera) }
}
