//! A level as things in space, for drawing and picking. It needs no GPU.

mod atlas;
mod batch;
mod camera;
mod cells;
mod ground;
mod mask;
mod placeholder;
mod zone;

use std::sync::Arc;

use engine_assets::LoadMode;
use engine_assets::prelude::*;
use engine_base::progress::Stage;
use engine_base::space::{Bounds, Ray};
use engine_map::prelude::*;
use engine_map::project::Project;
use engine_map::{Locations, Object, ObjectId, ZoneId};
use foldhash::HashMap;
use glam::DVec3;
use rayon::prelude::*;

use crate::images::Images;
use crate::level::Level;
use atlas::Atlas;

pub use batch::{Batch, Instance, Placed, Shape, Stand};
pub use camera::Camera;
pub use ground::GroundScene;
pub use mask::{Marks, Mask};
pub use placeholder::MISSING_COLOUR;
pub use zone::{Shapes, ZoneScene};

/// Fewer zones than twice this are not worth waking another core for.
const ZONES_A_TASK: usize = 2;

/// Where a ray met something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub zone: ZoneId,
    /// `None` for the ground.
    pub object: Option<ObjectId>,
    pub distance: f64,
    pub point: DVec3,
}

/// Every zone of a level. A clone shares them all.
#[derive(Clone, Default)]
pub struct Scene {
    zones: Vec<Arc<ZoneScene>>,
    /// The locations, the project and the generation of the assets that the zones took their models from.
    bound_to: Option<(Arc<Locations>, Arc<Project>, u64)>,
    images: Images,
    mask: Arc<Mask>,
    atlas: Atlas,
}

impl Scene {
    /// A scene with every asset loaded.
    pub fn of(level: &Level) -> Self {
        let mut scene = Self::default();
        // Asking first without waiting has the files load side by side.
        for declaration in level.map.zones().iter().flat_map(|zone| zone.declarations()) {
            level.assets.ask_model(&declaration.path, LoadMode::Background);
        }
        scene.sync(level, LoadMode::Wait);
        scene
    }

    /// Catches up with the level, reusing each page that has not changed. Gives how many objects it visited.
    pub fn sync(&mut self, level: &Level, load_mode: LoadMode) -> usize {
        let (locations, project, generation) = (level.map.locations(), &level.project, level.assets.generation());
        let before = self.bound_to.replace((locations.clone(), project.clone(), generation));
        let rebind = before
            .is_none_or(|it| !Arc::ptr_eq(&it.0, locations) || !Arc::ptr_eq(&it.1, project) || it.2 != generation);
        let has_new_images = !std::mem::replace(&mut self.images, level.images.clone()).is_same(&level.images);
        let (zones, old) = (level.map.zones(), &self.zones);
        let is_current = |index: &usize| {
            let old = old.get(*index).filter(|old| !rebind && Arc::ptr_eq(&old.zone, &zones[*index]));
            old.is_some_and(|old| !has_new_images || old.has_images_of(level))
        };
        let stale: Vec<_> = (0..zones.len()).filter(|index| !is_current(index)).collect();
        let by_id: HashMap<_, _> = (stale.iter().copied().chain(zones.len()..old.len()))
            .filter_map(|index| old.get(index).map(|scene| (scene.zone.id(), &**scene)))
            .collect();
        let stage = Stage::begin("Laying out the scene", stale.len());
        let build = |index: &usize| {
            let (scene, visited) =
                ZoneScene::build(level, &zones[*index], by_id.get(&zones[*index].id()).copied(), load_mode);
            // Half a scene is of no use to anybody, and this stage is short, so it runs to its end.
            stage.advance(1).ok();
            (Arc::new(scene.masked(&self.mask)), visited)
        };
        let (built, visited): (Vec<_>, Vec<_>) = stale.par_iter().with_min_len(ZONES_A_TASK).map(build).unzip();
        let has_same_length = zones.len() == old.len();
        self.zones.truncate(zones.len());
        for (&index, scene) in stale.iter().zip(built) {
            if index < self.zones.len() { self.zones[index] = scene } else { self.zones.push(scene) }
        }
        if has_same_length {
            stale.iter().for_each(|&index| self.atlas.set(index, self.zones[index].reach()));
        } else {
            self.chart_all();
        }
        visited.iter().sum()
    }

    fn chart_all(&mut self) {
        self.atlas = Atlas::with_room(self.zones.len());
        self.zones.iter().enumerate().for_each(|(index, zone)| self.atlas.set(index, zone.reach()));
    }

    pub fn mask(&self) -> &Mask {
        &self.mask
    }

    /// Hides objects from drawing and picking. A game shows them all the same.
    pub fn set_mask(&mut self, mask: Mask) {
        if mask != *self.mask {
            self.mask = Arc::new(mask);
            let zones = self.zones.par_iter_mut().with_min_len(ZONES_A_TASK);
            zones.for_each(|zone| *zone = Arc::new(ZoneScene::clone(zone).masked(&self.mask)));
            self.chart_all();
        }
    }

    /// In the order of the map's zones.
    pub fn zones(&self) -> &[Arc<ZoneScene>] {
        &self.zones
    }

    /// All that there is to draw.
    pub fn placed(&self) -> impl Iterator<Item = Placed> {
        self.zones.iter().flat_map(|zone| zone.placed())
    }

    /// The nearest ground along a ray.
    pub fn pick_ground(&self, ray: &Ray) -> Option<Hit> {
        let mut nearest = None;
        self.atlas.along(ray, &mut { f64::INFINITY }, &mut |zone, limit| {
            // Where two grounds meet, the first in the file wins.
            let is_nearer =
                |hit: &Hit| nearest.is_none_or(|(it, first): (Hit, _)| (hit.distance, zone) < (it.distance, first));
            if let Some(hit) = self.zones[zone].pick_ground(ray).filter(is_nearer) {
                (nearest, *limit) = (Some((hit, zone)), hit.distance);
            }
        });
        nearest.map(|(hit, _)| hit)
    }

    /// The nearest ground or object along a ray, with animated objects as they stand at `time`.
    pub fn pick(&self, ray: &Ray, time: f64) -> Option<Hit> {
        self.pick_among(ray, time, |_| true)
    }

    /// The same, passing through the objects that do not count.
    pub fn pick_among(&self, ray: &Ray, time: f64, counts: impl Fn(ObjectId) -> bool) -> Option<Hit> {
        let mut nearest = self.pick_ground(ray);
        self.pick_objects(ray, time, nearest.map_or(f64::INFINITY, |hit| hit.distance), |hit, limit| {
            let is_nearer = nearest.is_none_or(|it| it.object.is_none() || hit.order(&it).is_lt());
            if is_nearer && hit.object.is_some_and(&counts) {
                (nearest, *limit) = (Some(hit), hit.distance);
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

    fn pick_objects(&self, ray: &Ray, time: f64, mut limit: f64, mut found: impl FnMut(Hit, &mut f64)) {
        self.atlas
            .along(ray, &mut limit, &mut |zone, limit| self.zones[zone].pick_objects(ray, time, limit, &mut found));
    }

    /// Some objects of the level that this scene is in step with, to be drawn apart from the rest.
    pub fn placed_objects(&self, level: &Level, objects: &[Object<'_>]) -> Vec<Placed> {
        let by_zone: Vec<_> = objects.chunk_by(|left, right| std::ptr::eq(left.zone(), right.zone())).collect();
        let placed =
            |run: &[Object<'_>]| Some(self.zones.get(level.map.zone_index(run[0].zone().id())?)?.placed_objects(run));
        by_zone.into_par_iter().with_min_len(ZONES_A_TASK).filter_map(placed).flatten_iter().collect()
    }
}

impl Hit {
    /// Of two in one place, an object comes before the ground, and the older before the newer.
    fn order(&self, other: &Self) -> std::cmp::Ordering {
        let rank = |hit: &Self| (hit.object.is_none(), hit.object);
        self.distance.total_cmp(&other.distance).then(rank(self).cmp(&rank(other)))
    }
}

/// The box around some things to draw.
pub fn bounds_of(placed: impl IntoIterator<Item = Placed>) -> Bounds {
    let boxes = placed.into_iter().map(|placed| placed.batch.bounds.transformed(&placed.matrix));
    boxes.filter(|bounds| bounds.radius().is_finite()).fold(Bounds::EMPTY, Bounds::union)
}

/// Where a ray enters each of two boxes that it meets, with which that is.
fn nearer_first(ray: &Ray, boxes: [Bounds; 2]) -> impl Iterator<Item = (f64, usize)> + use<> {
    let mut met = [0, 1].map(|index| ray.through(&boxes[index]).map(|(enter, _)| (enter, index)));
    if met[1] < met[0] {
        met.reverse();
    }
    met.into_iter().flatten()
}
