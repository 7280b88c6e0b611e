//! A level as things in space, for drawing and picking. It needs no GPU.

mod batch;
mod camera;
mod ground;
mod mask;
mod placeholder;
mod zone;

use std::collections::HashMap;
use std::sync::Arc;

pub use batch::{Batch, Instance, Placed, Shape, Stand};
pub use camera::Camera;
use glam::DVec3;
pub use ground::GroundScene;
pub use mask::{Marks, Mask};
pub use zone::{Shapes, ZoneScene};

use crate::assets::Patience;
use crate::images::Images;
use crate::level::Level;
use crate::map::{Locations, Object, ObjectId, ZoneId};
use crate::project::Project;
use crate::space::{Bounds, Ray};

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
    mask: Mask,
}

impl Scene {
    /// A scene with every asset loaded.
    pub fn of(level: &Level) -> Self {
        let mut scene = Self::default();
        // Asking first without waiting has the files load side by side.
        for declaration in level.map.zones().iter().flat_map(|zone| zone.declarations()) {
            level.assets.ask_model(&declaration.path, Patience::Later);
        }
        scene.sync(level, Patience::Wait);
        scene
    }

    /// Catches up with the level, reusing each page that has not changed. Gives how many objects it visited.
    pub fn sync(&mut self, level: &Level, patience: Patience) -> usize {
        let (locations, project, generation) = (level.map.locations(), &level.project, level.assets.generation());
        let before = self.bound_to.replace((locations.clone(), project.clone(), generation));
        let mut old = std::mem::take(&mut self.zones);
        if before.as_ref().is_some_and(|(_, before, _)| before.rotation_order != project.rotation_order) {
            old.clear();
        }
        let rebind = before
            .is_none_or(|it| !Arc::ptr_eq(&it.0, locations) || !Arc::ptr_eq(&it.1, project) || it.2 != generation);
        let has_new_images = !std::mem::replace(&mut self.images, level.images.clone()).is_same(&level.images);
        let mut by_id: Option<HashMap<ZoneId, &Arc<ZoneScene>>> = None;
        let mut visited = 0;
        for (index, zone) in level.map.zones().iter().enumerate() {
            let old = old.get(index).filter(|old| old.zone.id() == zone.id()).or_else(|| {
                by_id.get_or_insert_with(|| old.iter().map(|it| (it.zone.id(), it)).collect()).get(&zone.id()).copied()
            });
            self.zones.push(match old {
                Some(old)
                    if !rebind && Arc::ptr_eq(&old.zone, zone) && (!has_new_images || old.has_images_of(level)) =>
                {
                    old.clone()
                }
                _ => {
                    let old = old.map(|old| &**old);
                    Arc::new(ZoneScene::build(level, zone, old, patience, &mut visited).masked(&self.mask, old))
                }
            });
        }
        visited
    }

    pub fn mask(&self) -> &Mask {
        &self.mask
    }

    /// Hides objects from drawing and picking. A game shows them all the same.
    pub fn set_mask(&mut self, mask: Mask) {
        if mask != self.mask {
            self.zones.iter_mut().for_each(|zone| *zone = Arc::new(ZoneScene::clone(zone).masked(&mask, None)));
            self.mask = mask;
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
        nearest(self.zones.iter().filter_map(|zone| zone.pick_ground(ray)))
    }

    /// The nearest ground or object along a ray, with animated objects as they stand at `time`.
    pub fn pick(&self, ray: &Ray, time: f64) -> Option<Hit> {
        nearest(self.hits(ray, time))
    }

    /// Every object along a ray, and the nearest ground, in no order.
    pub fn hits(&self, ray: &Ray, time: f64) -> impl Iterator<Item = Hit> {
        self.zones.iter().flat_map(move |zone| zone.pick_objects(ray, time)).chain(self.pick_ground(ray))
    }

    /// Some objects of the level that this scene is in step with, to be drawn apart from the rest.
    pub fn placed_objects(&self, level: &Level, objects: &[Object<'_>]) -> Vec<Placed> {
        let by_zone = objects.chunk_by(|left, right| left.zone().id() == right.zone().id());
        let scene_of = |run: &[Object<'_>]| self.zones.get(level.map.zone_index(run[0].zone().id())?);
        by_zone.filter_map(|run| Some(scene_of(run)?.placed_objects(run))).flatten().collect()
    }
}

/// The box around some things to draw.
pub fn bounds_of(placed: impl IntoIterator<Item = Placed>) -> Bounds {
    let boxes = placed.into_iter().map(|placed| placed.batch.bounds.transformed(&placed.matrix));
    boxes.filter(|bounds| bounds.radius().is_finite()).fold(Bounds::EMPTY, Bounds::union)
}

fn nearest(hits: impl Iterator<Item = Hit>) -> Option<Hit> {
    hits.min_by(|left, right| left.distance.total_cmp(&right.distance))
}
