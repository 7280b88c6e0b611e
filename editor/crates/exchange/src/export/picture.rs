//! The world from straight above, with +Z at the top. It is drawn in tiles, so no graphics driver limits its size.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use editor_edit::check::check_files;
use engine_assets::raster::grid;
use engine_base::space::{Footprint, facing};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::{Camera, Placed, Scene, bounds_of};
use engine_render::{Content, Gpu, Quality, Renderer, Target, View};
use glam::{DVec2, UVec2, Vec3Swizzles};
use image::RgbaImage;

use super::Scope;

pub const LONGEST_SIDE: u32 = 16_384;
const TILE: u32 = 2048;

/// The ground that a picture of some zones shows.
pub fn area(level: &Level, scene: &Scene, scope: &Scope) -> Option<Footprint> {
    let footprint =
        |zone: usize| Some(scene.zones()[zone].ground.as_ref()?.footprint.moved(level.map.zones()[zone].centre().xz()));
    let all = scope.zone_places(&level.map).into_iter().filter_map(footprint);
    all.reduce(|all, it| Footprint { min: all.min.min(it.min), max: all.max.max(it.max) })
        .filter(|it| it.size().min_element() > 0.0)
}

/// In the area's own proportions.
pub fn size_for(area: Footprint, longest_side: u32) -> [u32; 2] {
    (area.size() / area.size().max_element() * f64::from(longest_side)).round().as_uvec2().max(UVec2::ONE).into()
}

/// The places of all zones in the locations of a scope, since a lake or a roof may reach in from next door.
fn drawn_zones(level: &Level, scope: &Scope) -> BTreeSet<usize> {
    scope.zone_places(&level.map).into_iter().flat_map(|at| level.map.locations().of_zone(at).zones()).collect()
}

/// What a picture is drawn without, because it cannot be read.
pub fn losses(level: &Level, scope: &Scope) -> Vec<String> {
    let drawn = drawn_zones(level, scope);
    let is_drawn = |zone| level.map.zone_index(zone).is_some_and(|at| drawn.contains(&at));
    let files = check_files(level).into_iter().map(|it| it.problem).filter(|it| it.zone.is_none_or(is_drawn));
    files.map(|problem| problem.message).chain(super::damaged_text(&level.map)).collect()
}

/// The picture, which is transparent where there is no ground, and the area of the world that it covers.
pub fn draw(level: &Level, scope: &Scope, size: [u32; 2], quality: Quality) -> Result<(RgbaImage, Footprint)> {
    let (scene, size) = (Scene::of(level), UVec2::from(size));
    ensure!(size.max_element() <= LONGEST_SIDE, "a picture can have up to {LONGEST_SIDE} pixels a side");
    let ground = area(level, &scene, scope).ok_or_else(|| anyhow::anyhow!("there is no ground to draw"))?;
    let placed: Vec<Placed> = drawn_zones(level, scope).into_iter().flat_map(|at| scene.zones()[at].placed()).collect();
    let (bounds, units_a_pixel) = (bounds_of(placed.iter().cloned()), (ground.size() / size.as_dvec2()).max_element());
    let shown = Footprint::centred(size.as_dvec2() * units_a_pixel).moved(ground.centre());
    let (gpu, tile) = (Gpu::headless()?, size.min(UVec2::splat(TILE)));
    let (target, mut renderer) =
        (Target::new(&gpu, tile.into(), quality)?, gpu.guarded(|| Renderer::new(gpu.clone()))?);
    let (mut picture, span) = (RgbaImage::new(size.x, size.y), tile.as_dvec2() * units_a_pixel);
    for corner in grid(UVec2::new(size.x.div_ceil(tile.x), size.y.div_ceil(tile.y))).map(|at| at * tile) {
        let from_corner = (corner.as_dvec2() * units_a_pixel + span / 2.0) * DVec2::new(1.0, -1.0);
        let eye = (shown.min.with_y(shown.max.y) + from_corner).extend(bounds.max.y + 1.0).xzy();
        let depth = bounds.max.y - bounds.min.y + 2.0;
        let camera = Camera::new(eye, facing(0.0, std::f64::consts::FRAC_PI_2));
        let camera = Camera { orthographic: Some(span.y / 2.0), near: 0.0, far: depth + span.length(), ..camera };
        let view = View { sky: false, focus: depth + span.max_element(), ..View::new(camera) };
        renderer.try_draw(&target, &view, Content { placed: &placed, ..Content::default() })?;
        image::imageops::replace(&mut picture, &target.read(&gpu)?, corner.x.into(), corner.y.into());
    }
    Ok((picture, shown))
}
