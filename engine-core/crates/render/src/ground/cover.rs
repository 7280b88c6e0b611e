//! The ground cover around the camera, grown in cells and drawn as any other instances are.
//!
//! A cell is grown again only when the ground under it, or an object on it, has changed.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use engine_assets::raster::grid;
use engine_assets::streaming::Detail;
use engine_assets::{LoadMode, Model, Raster};
use engine_base::space::{Bounds, Footprint, Ray};
use engine_level::prelude::*;
use engine_level::scene::{Batch, GroundScene, Instance, Look, Placed, Shape};
use engine_level::terrain::cover::{Bed, Cover};
use engine_level::terrain::paint::Meaning;
use foldhash::HashMap;
use glam::{DAffine3, DVec2, DVec3, UVec2, Vec3Swizzles};
use rayon::prelude::*;

use super::Grounds;
use super::loaded::Loaded;
use crate::culling::{Frustum, VisibleGround, distance_from_eye};
use crate::view::Quality;

const CELL_SIZE: f64 = 8.0;
/// A cover of this size is seen as far as the quality says. Others are seen in proportion, within the limits below.
const USUAL_SIZE: f64 = 0.42;
const RANGE_FACTORS: [f64; 2] = [0.6, 2.0];
/// An object whose surface is no higher than this over the ground is a floor, through which nothing grows.
const HIGHEST_FLOOR: f64 = 1.5;
/// How long a frame that must not wait spends on growing.
const TIME_A_FRAME: Duration = Duration::from_millis(6);
/// A cell is kept for so many frames after it was last in view.
const FRAMES_KEPT: u64 = 60;

#[derive(Default)]
pub struct CoverCells {
    cells: HashMap<CellKey, Cell>,
    frame: u64,
    /// Whether the last frame lacked some of its cover.
    pub is_growing: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct CellKey {
    /// The address of the zone's identity.
    zone: usize,
    cover: usize,
    place: UVec2,
}

struct Cell {
    batch: Arc<Batch>,
    range: f64,
    /// What it was grown from.
    loaded: Arc<Loaded>,
    model: Arc<Model>,
    obstacles: Vec<Weak<Batch>>,
    seen_in: u64,
}

/// A cell that is in view.
struct Site<'a> {
    key: CellKey,
    /// It counts from the zone's centre.
    area: Footprint,
    distance: f64,
    range: f64,
    zone_to_world: DAffine3,
    loaded: &'a Arc<Loaded>,
    cover: Arc<Cover>,
    obstacles: Vec<&'a Placed>,
}

/// What a frame's cover is chosen by.
pub struct CoverView<'a> {
    pub eye: DVec3,
    pub frustum: &'a Frustum,
    pub quality: Quality,
    pub load_mode: LoadMode,
}

impl CoverCells {
    /// The cover that is in view on some grounds. `placed` is all else, which it keeps clear of.
    pub fn in_view(
        &mut self,
        grounds: &Grounds,
        visible: &[VisibleGround],
        placed: &[Placed],
        view: &CoverView<'_>,
    ) -> Vec<Placed> {
        self.frame += 1;
        self.is_growing = false;
        let mut sites = Vec::new();
        for ground in visible.iter().filter(|ground| ground.distance < range_of(f64::INFINITY, view.quality)) {
            if let Some(drawn) = grounds.drawn(&ground.scene) {
                self.add_sites(&mut sites, ground, &drawn.loaded, placed, view);
            }
        }
        sites.sort_by(|left, right| left.distance.total_cmp(&right.distance));
        let due: Vec<_> = sites.iter().filter(|site| !self.keep_if_current(site)).collect();
        self.grow(&due, view.load_mode);
        self.cells.retain(|_, cell| cell.seen_in + FRAMES_KEPT > self.frame);
        let place = |site: &Site<'_>| {
            Some(Placed { batch: self.cells.get(&site.key)?.batch.clone(), matrix: site.zone_to_world })
        };
        sites.iter().filter_map(place).collect()
    }

    fn add_sites<'a>(
        &mut self,
        sites: &mut Vec<Site<'a>>,
        ground: &VisibleGround,
        loaded: &'a Arc<Loaded>,
        placed: &'a [Placed],
        view: &CoverView<'_>,
    ) {
        if loaded.detail != Detail::Full || loaded.ground.surface.is_some() || loaded.ground.unknown.is_some() {
            return;
        }
        let zone_to_world = DAffine3::from_translation(view.eye) * ground.zone_to_eye;
        for (index, cover) in self.covers_of(&ground.scene, loaded, view.load_mode) {
            let range = range_of(cover.size, view.quality);
            let around_eye = Footprint::centred(DVec2::splat(2.0 * (range + CELL_SIZE))).moved(view.eye.xz());
            let near = scenery_over(placed.iter(), &around_eye);
            for (place, area) in
                cells_under(&loaded.ground.footprint, &around_eye.moved(-zone_to_world.translation.xz()))
            {
                let bounds = bounds_over(loaded, area, cover.size).transformed(&ground.zone_to_eye);
                let distance = distance_from_eye(&bounds);
                let is_dug = loaded.dug_to.is_some_and(|level| is_above(loaded, area, level));
                if distance < range && !is_dug && view.frustum.touches_box_closely(&bounds) {
                    let key = CellKey { zone: Arc::as_ptr(&ground.scene.identity).addr(), cover: index, place };
                    let obstacles = scenery_over(near.iter().copied(), &area.moved(zone_to_world.translation.xz()));
                    sites.push(Site {
                        key,
                        area,
                        distance,
                        range,
                        zone_to_world,
                        loaded,
                        cover: cover.clone(),
                        obstacles,
                    });
                }
            }
        }
    }

    /// The covers that may grow anywhere in a zone, each with its index.
    fn covers_of(&mut self, scene: &GroundScene, loaded: &Loaded, load_mode: LoadMode) -> Vec<(usize, Arc<Cover>)> {
        let mut covers = Vec::new();
        for (index, listed) in loaded.settings.covers.iter().enumerate() {
            if !listed.on.is_empty() || loaded.blend.paint.image_of(Meaning::Cover(index)).is_some() {
                let cover = Cover::of(&loaded.settings, index, &scene.assets, load_mode);
                self.is_growing |= cover.is_none();
                covers.extend(cover.map(|cover| (index, Arc::new(cover))));
            }
        }
        covers
    }

    fn keep_if_current(&mut self, site: &Site<'_>) -> bool {
        let Some(cell) = self.cells.get_mut(&site.key) else { return false };
        cell.seen_in = self.frame;
        let is_current = cell.range == site.range
            && Arc::ptr_eq(&cell.model, &site.cover.model)
            && cell
                .obstacles
                .iter()
                .map(Weak::as_ptr)
                .eq(site.obstacles.iter().map(|placed| Arc::as_ptr(&placed.batch)))
            && (Arc::ptr_eq(&cell.loaded, site.loaded) || are_alike_in(&cell.loaded, site.loaded, site.area));
        if is_current {
            cell.loaded = site.loaded.clone();
        }
        is_current
    }

    fn grow(&mut self, due: &[&Site<'_>], load_mode: LoadMode) {
        let frame = self.frame;
        let grown = |site: &&Site<'_>| (site.key, site.grow(frame));
        if load_mode == LoadMode::Wait {
            return self.cells.extend(due.par_iter().map(grown).collect::<Vec<_>>());
        }
        let start = Instant::now();
        let mut sites = due.iter();
        while start.elapsed() < TIME_A_FRAME
            && let Some(site) = sites.next()
        {
            self.cells.extend([grown(site)]);
        }
        self.is_growing |= sites.len() > 0;
    }
}

impl Site<'_> {
    fn grow(&self, frame: u64) -> Cell {
        let Loaded { ground, blend, centre, .. } = &**self.loaded;
        let obstacles: Vec<_> = self.obstacles.iter().flat_map(|placed| self.obstacles_in(placed)).collect();
        let is_taken = |foot: DVec3| obstacles.iter().any(|obstacle| obstacle.lies_on(foot));
        let tufts = self.cover.grow(Bed { ground, blend, centre: *centre }, self.area, is_taken);
        let instances =
            tufts.iter().map(|tuft| Instance { phase: tuft.rank, tint: tuft.tint, ..Instance::new(tuft.matrix, 0) });
        let mut shape = Shape::still(self.cover.model.clone());
        shape.look = Look::swaying(self.cover.sway);
        Cell {
            batch: Arc::new(Batch {
                fades_out_at: Some(self.range as f32),
                ..Batch::new([shape], instances.collect())
            }),
            range: self.range,
            loaded: self.loaded.clone(),
            model: self.cover.model.clone(),
            obstacles: self.obstacles.iter().map(|placed| Arc::downgrade(&placed.batch)).collect(),
            seen_in: frame,
        }
    }

    fn obstacles_in<'a>(&self, placed: &'a Placed) -> impl Iterator<Item = Obstacle<'a>> {
        let batch_to_zone = self.zone_to_world.inverse() * placed.matrix;
        placed.batch.instances.iter().filter_map(move |instance| {
            let shape = &placed.batch.shapes[instance.shape as usize];
            let to_zone = batch_to_zone * instance.matrix.as_daffine3();
            let bounds = shape.model.bounds().transformed(&to_zone);
            let obstacle = || Obstacle { shape, to_model: to_zone.inverse(), bounds };
            bounds.footprint().meets(&self.area).then(obstacle).filter(|obstacle| obstacle.to_model.is_finite())
        })
    }
}

/// An object over a cell, in the space of that cell's zone.
struct Obstacle<'a> {
    shape: &'a Shape,
    to_model: DAffine3,
    bounds: Bounds,
}

impl Obstacle<'_> {
    /// Whether it is water over a point of the ground, or a floor on it.
    fn lies_on(&self, foot: DVec3) -> bool {
        let depth = if self.shape.look.water.is_some() { self.bounds.max.y + 1.0 - foot.y } else { HIGHEST_FLOOR };
        let ray = Ray { origin: foot + DVec3::Y * depth, direction: DVec3::NEG_Y };
        self.bounds.footprint().contains(foot.xz())
            && self.shape.model.cast(&ray.transformed(&self.to_model)).is_some_and(|distance| distance <= depth + 0.02)
    }
}

/// How far from the eye the last of a cover of some size has faded out.
fn range_of(size: f64, quality: Quality) -> f64 {
    let usual = match quality {
        Quality::Low => 32.0,
        Quality::High => 64.0,
    };
    usual * (size / USUAL_SIZE).clamp(RANGE_FACTORS[0], RANGE_FACTORS[1])
}

/// The batches of a map's own objects over an area of the world. Actors come and go, and so are left out.
fn scenery_over<'a>(placed: impl Iterator<Item = &'a Placed>, area: &Footprint) -> Vec<&'a Placed> {
    let scenery = placed.filter(|placed| !placed.batch.ranks.is_empty());
    scenery.filter(|placed| placed.batch.bounds.transformed(&placed.matrix).footprint().meets(area)).collect()
}

/// The cells of a zone that lie under an area, each with its own.
fn cells_under(zone: &Footprint, area: &Footprint) -> impl Iterator<Item = (UVec2, Footprint)> + use<> {
    let zone = *zone;
    let first = ((area.min - zone.min) / CELL_SIZE).as_uvec2();
    let end = ((area.max.min(zone.max) - zone.min) / CELL_SIZE).ceil().as_uvec2();
    grid(end.saturating_sub(first)).map(move |step| {
        let min = zone.min + (first + step).as_dvec2() * CELL_SIZE;
        (first + step, Footprint { min, max: (min + CELL_SIZE).min(zone.max) })
    })
}

/// Whether the middle of an area is clearly higher than a level.
fn is_above(loaded: &Loaded, area: Footprint, level: f64) -> bool {
    const MARGIN: f64 = 0.2;
    loaded.ground.height(area.min.midpoint(area.max)).is_some_and(|height| height > level + MARGIN)
}

/// About the box that the cover on an area fills.
fn bounds_over(loaded: &Loaded, area: Footprint, size: f64) -> Bounds {
    let points = grid(UVec2::splat(3)).map(|step| area.min + area.size() * step.as_dvec2() / 2.0);
    let Bounds { min, max } = Bounds::around(points.map(|at| at.extend(loaded.ground.height(at).unwrap_or(0.0)).xzy()));
    Bounds { min: min - 1.0 - size, max: max + 1.0 + 2.0 * size }
}

/// Whether two states of a ground grow the same cover in an area.
fn are_alike_in(old: &Loaded, new: &Loaded, area: Footprint) -> bool {
    fn images(loaded: &Loaded) -> impl Iterator<Item = &Arc<Raster>> {
        let of_paint = loaded.blend.paint.images.iter().map(|own| &own.image);
        loaded.ground.lim_tex.iter().chain(&loaded.ground.holes).chain(of_paint)
    }
    let meanings = |loaded: &Loaded| loaded.blend.paint.images.iter().map(|own| own.meaning).collect::<Vec<_>>();
    let surfaces = |loaded: &Loaded| {
        loaded.blend.materials.iter().flatten().map(|own| Arc::as_ptr(&own.surface)).collect::<Vec<_>>()
    };
    let is_alike = |(old_image, new_image): (&Arc<Raster>, &Arc<Raster>)| {
        // The margin takes in the pixels that a slope is measured over.
        let pixel = |corner: DVec2| new.ground.place_on_image(corner) * new_image.cells().as_dvec2();
        let pixels = [pixel(area.min - 1.0).floor(), pixel(area.max + 1.0).ceil()].map(|pixel| pixel.as_uvec2());
        old_image.size() == new_image.size() && new_image.matches_in(old_image, pixels)
    };
    (old.centre, old.ground.footprint, old.ground.height_range)
        == (new.centre, new.ground.footprint, new.ground.height_range)
        && old.settings == new.settings
        && meanings(old) == meanings(new)
        && surfaces(old) == surfaces(new)
        && images(old).count() == images(new).count()
        && images(old).zip(images(new)).all(is_alike)
}
