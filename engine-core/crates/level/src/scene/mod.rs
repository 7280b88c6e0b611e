//! A level as things in space, for drawing and picking. It needs no GPU.
//!
//! A [`Scene`] has a [`ZoneScene`] for each zone, under a bounding volume hierarchy. A zone holds its ground and a tree
//! of cells, each of which is one [`Batch`] of nearby objects. All of these are immutable and shared, so a clone is a
//! cheap snapshot, and [`Scene::sync`] replaces only what an edit has touched.

mod batch;
mod camera;
mod cells;
mod described;
mod dug_ground;
mod ground;
mod hit;
mod lamps;
mod look;
mod mask;
mod placeholder;
mod shape;
mod traversal;
mod waters;
mod zone;
mod zone_bvh;

use std::sync::Arc;

use engine_assets::LoadMode;
use engine_assets::prelude::*;
use engine_base::progress::Stage;
use engine_base::space::Ray;
use engine_map::prelude::*;
use engine_map::project::Project;
use engine_map::{Locations, Object, ObjectId, ZoneId};
use foldhash::HashMap;
use glam::DVec3;
use rayon::prelude::*;

use crate::images::Images;
use crate::level::models::LevelModelsExt;
use crate::level::{Level, LevelExt};
use zone_bvh::ZoneBvh;

pub use batch::{Batch, Instance, Lamp, LightReach, Placed, bounds_of, bounds_to_frame};
pub use camera::Camera;
pub use described::described_properties;
pub use ground::GroundScene;
pub use hit::Hit;
pub use lamps::light_of;
pub use look::Look;
pub use mask::{Marks, Mask};
pub use placeholder::MISSING_COLOUR;
pub use shape::{Fade, ModelState, Playback, Shape};
pub use zone::ZoneScene;

/// Fewer zones than twice this are not worth waking another core for.
const MIN_ZONES_PER_TASK: usize = 2;

/// Every zone of a level. A clone shares them all.
#[derive(Clone, Default)]
pub struct Scene {
    zones: Vec<Arc<ZoneScene>>,
    model_sources: Option<ModelSources>,
    images: Images,
    mask: Arc<Mask>,
    bvh: ZoneBvh,
    /// Whether picking waits for the images of a ground, as it does once the scene has waited for its models.
    waits_for_ground: bool,
}

/// What the zones took their models from. If any of it changes, every zone must look its models up again.
#[derive(Clone)]
struct ModelSources {
    locations: Arc<Locations>,
    project: Arc<Project>,
    asset_generation: u64,
}

impl ModelSources {
    fn of(level: &Level) -> Self {
        Self {
            locations: level.map.locations().clone(),
            project: level.project.clone(),
            asset_generation: level.assets.generation(),
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.locations, &other.locations)
            && Arc::ptr_eq(&self.project, &other.project)
            && self.asset_generation == other.asset_generation
    }
}

impl Scene {
    /// A scene with every model loaded, and the exact bounds of every ground.
    pub fn of(level: &Level) -> Self {
        level.outline_images(height_images(level), LoadMode::Wait);
        Self::with_rough_bounds(level)
    }

    /// A scene with every model loaded, for which no terrain image is read. A ground's box may be too high.
    pub fn with_rough_bounds(level: &Level) -> Self {
        let mut scene = Self::default();
        // Asking first without waiting has the files load side by side.
        for declaration in level.map.zones().iter().flat_map(|zone| zone.declarations()) {
            level.ask_model(declaration, LoadMode::Background);
        }
        scene.sync(level, LoadMode::Wait);
        scene
    }

    /// Catches up with the level, reusing each page that has not changed. Gives how many objects it visited.
    pub fn sync(&mut self, level: &Level, load_mode: LoadMode) -> usize {
        let model_sources = ModelSources::of(level);
        let stale = self.stale_zones(level, &model_sources);
        self.model_sources = Some(model_sources);
        self.images = level.images.clone();
        self.waits_for_ground = load_mode == LoadMode::Wait;

        let rebuilt = self.rebuild_zones(level, &stale, load_mode);
        let has_same_length = self.zones.len() == level.map.zones().len();
        self.zones.truncate(level.map.zones().len());
        let mut total_visited = 0;
        for (&index, (scene, visited)) in stale.iter().zip(rebuilt) {
            total_visited += visited;
            match self.zones.get_mut(index) {
                Some(old) => *old = scene,
                None => self.zones.push(scene),
            }
        }
        if has_same_length {
            for index in stale {
                self.bvh.set(index, self.zones[index].picking_bounds());
            }
        } else {
            self.rebuild_bvh();
        }
        total_visited
    }

    /// The indices of the level's zones whose scenes are missing or out of date.
    fn stale_zones(&self, level: &Level, model_sources: &ModelSources) -> Vec<usize> {
        let zones = level.map.zones();
        let has_same_models = self.model_sources.as_ref().is_some_and(|old| old.is_same(model_sources));
        let changed_images = self.images.differing_paths(&level.images);
        let is_current = |index: usize| {
            let Some(old) = self.zones.get(index) else { return false };
            has_same_models && Arc::ptr_eq(&old.zone, &zones[index]) && !old.has_outdated_ground(&changed_images)
        };
        (0..zones.len()).filter(|index| !is_current(*index)).collect()
    }

    /// A new scene for each stale zone, with how many objects that took.
    fn rebuild_zones(&self, level: &Level, stale: &[usize], load_mode: LoadMode) -> Vec<(Arc<ZoneScene>, usize)> {
        let zones = level.map.zones();
        // A zone may have moved to another index, so its old scene is found by id among those that are replaced.
        let replaced = stale.iter().copied().chain(zones.len()..self.zones.len());
        let old_by_id: HashMap<_, _> =
            replaced.filter_map(|index| self.zones.get(index)).map(|scene| (scene.zone.id(), &**scene)).collect();
        let stage = Stage::begin("Laying out the scene", stale.len());
        let build = |index: &usize| {
            let zone = &zones[*index];
            let (scene, visited) = ZoneScene::build(level, zone, old_by_id.get(&zone.id()).copied(), load_mode);
            // Half a scene is of no use to anybody, and this stage is short, so it runs to its end even if cancelled.
            stage.advance(1).ok();
            (Arc::new(scene.masked(&self.mask)), visited)
        };
        stale.par_iter().with_min_len(MIN_ZONES_PER_TASK).map(build).collect()
    }

    fn rebuild_bvh(&mut self) {
        self.bvh = ZoneBvh::with_capacity(self.zones.len());
        for (index, zone) in self.zones.iter().enumerate() {
            self.bvh.set(index, zone.picking_bounds());
        }
    }

    pub fn mask(&self) -> &Mask {
        &self.mask
    }

    /// Hides objects from drawing and picking. A game shows them all the same.
    pub fn set_mask(&mut self, mask: Mask) {
        if mask != *self.mask {
            self.mask = Arc::new(mask);
            let zones = self.zones.par_iter_mut().with_min_len(MIN_ZONES_PER_TASK);
            zones.for_each(|zone| *zone = Arc::new(ZoneScene::clone(zone).masked(&self.mask)));
            self.rebuild_bvh();
        }
    }

    /// The scene of each zone, in the order of the map.
    pub fn zones(&self) -> &[Arc<ZoneScene>] {
        &self.zones
    }

    /// All that there is to draw.
    pub fn placed(&self) -> impl Iterator<Item = Placed> {
        self.zones.iter().flat_map(|zone| zone.placed())
    }

    /// The index of the location whose environment a view takes: the one that the eye is in, or else the one nearest
    /// to what it looks at. Among equals, that of the zone `preferred` wins.
    pub fn location_seen(&self, level: &Level, eye: DVec3, target: DVec3, preferred: Option<ZoneId>) -> Option<usize> {
        /// An eye that is higher than this above a zone looks in from outside.
        const HEADROOM: f64 = 40.0;
        let locations = level.map.locations();
        if locations.all().len() <= 1 || self.zones.len() != level.map.zones().len() {
            return (!locations.all().is_empty()).then_some(0);
        }
        let preferred = preferred.and_then(|zone| level.map.zone_index(zone)).map(|zone| locations.index_of_zone(zone));
        let rank = |(index, zone): (usize, &Arc<ZoneScene>)| {
            let bounds = Some(zone.bounds()).filter(|bounds| !bounds.is_empty() && bounds.radius().is_finite())?;
            let distance = |point: DVec3| point.distance(point.clamp(bounds.min, bounds.max + DVec3::Y * HEADROOM));
            let location = locations.index_of_zone(index);
            let is_outside = distance(eye) > 0.0;
            let distance = if is_outside { distance(target) as u64 } else { 0 };
            Some((is_outside, distance, Some(location) != preferred, location))
        };
        let best = self.zones.iter().enumerate().filter_map(rank).min();
        best.map(|(.., location)| location).or(preferred).or(Some(0))
    }

    /// The nearest ground along a ray. Where two grounds meet, the first in the file wins.
    pub fn pick_ground(&self, ray: &Ray) -> Option<Hit> {
        self.pick_land(ray, true)
    }

    /// [`Scene::pick_ground`] as if no ground had holes, which is where a brush works.
    pub fn pick_surface(&self, ray: &Ray) -> Option<Hit> {
        self.pick_land(ray, false)
    }

    fn pick_land(&self, ray: &Ray, heeds_holes: bool) -> Option<Hit> {
        let load_mode = if self.waits_for_ground { LoadMode::Wait } else { LoadMode::Background };
        let mut nearest: Option<(Hit, usize)> = None;
        self.bvh.visit_along(ray, f64::INFINITY, |index, limit| {
            let Some(hit) = self.zones[index].pick_ground(ray, load_mode, heeds_holes) else { return };
            if nearest.is_none_or(|(best, best_index)| (hit.distance, index) < (best.distance, best_index)) {
                nearest = Some((hit, index));
                *limit = hit.distance;
            }
        });
        nearest.map(|(hit, _)| hit)
    }

    /// The nearest ground or object along a ray, with animated objects as they stand at `time`.
    pub fn pick(&self, ray: &Ray, time: f64) -> Option<Hit> {
        self.pick_among(ray, time, |_| true)
    }

    /// The nearest ground or object along a ray that passes through the objects that do not count.
    pub fn pick_among(&self, ray: &Ray, time: f64, counts: impl Fn(ObjectId) -> bool) -> Option<Hit> {
        let mut nearest = self.pick_ground(ray);
        let ground_distance = nearest.map_or(f64::INFINITY, |hit| hit.distance);
        self.pick_objects(ray, time, ground_distance, |hit, limit| {
            let is_nearer = nearest.is_none_or(|best| best.object.is_none() || hit.order(&best).is_lt());
            if is_nearer && hit.object.is_some_and(&counts) {
                nearest = Some(hit);
                *limit = hit.distance;
            }
        });
        nearest
    }

    /// Every object along a ray, and the nearest ground, the nearest first.
    pub fn hits(&self, ray: &Ray, time: f64) -> Vec<Hit> {
        let mut hits = Vec::from_iter(self.pick_ground(ray));
        self.pick_objects(ray, time, f64::INFINITY, |hit, _| hits.push(hit));
        hits.sort_by(Hit::order);
        hits
    }

    fn pick_objects(&self, ray: &Ray, time: f64, limit: f64, mut found: impl FnMut(Hit, &mut f64)) {
        self.bvh.visit_along(ray, limit, |index, limit| self.zones[index].pick_objects(ray, time, limit, &mut found));
    }

    /// Some objects of the level that this scene is in step with, to be drawn apart from the rest.
    pub fn placed_objects(&self, level: &Level, objects: &[Object<'_>]) -> Vec<Placed> {
        let by_zone: Vec<_> = objects.chunk_by(|left, right| std::ptr::eq(left.zone(), right.zone())).collect();
        let placed = |of_zone: &[Object<'_>]| {
            let index = level.map.zone_index(of_zone[0].zone().id())?;
            Some(self.zones.get(index)?.placed_objects(of_zone))
        };
        by_zone.into_par_iter().with_min_len(MIN_ZONES_PER_TASK).filter_map(placed).flatten_iter().collect()
    }
}

fn height_images(level: &Level) -> impl Iterator<Item = &str> {
    level.map.zones().iter().filter_map(|zone| zone.terrain()?.lim_tex.as_deref())
}
