//! Brings a navmesh up to date with an edit, by dropping the tiles that it has touched.

use std::sync::Arc;

use engine_assets::{LoadMode, Raster};
use engine_base::space::{Bounds, Footprint};
use engine_level::prelude::*;
use engine_level::scene::{Batch, ZoneScene};
use engine_level::terrain::GroundSource;
use engine_map::Zone;
use engine_map::project::Collision;
use foldhash::{HashMap, HashSet};
use glam::{DAffine3, UVec2, Vec3Swizzles};

use super::grid::TileKey;
use super::mesh::NavMesh;
use super::scenery::{Scenery, ZoneScenery};
use super::survey::INFLUENCE;
use super::tile::Tile;
use crate::wiring::Circuit;

impl NavMesh {
    /// Carries on with a later state of the same map.
    pub fn follow<'a>(&mut self, circuit: Arc<Circuit>, prepared: impl Iterator<Item = &'a ZoneScene>) {
        let mut new = Self { tiles_built: self.tiles_built, ..Self::new(circuit, prepared, self.purpose) };
        if new.has_same_outline(self) {
            let mut dirty = HashMap::default();
            for (location, old) in &self.sceneries {
                let (scenery, areas) = new.scenery_after(self, old);
                if scenery.has_holes == old.has_holes {
                    dirty.insert(*location, areas);
                }
                new.sceneries.insert(*location, scenery);
            }
            for tile in &self.tiles {
                let areas = new.location_of(tile.grid.zone).and_then(|location| dirty.get(&location));
                if areas.is_some_and(|areas| !areas.iter().any(|area| depends_on(tile, area))) {
                    new.indices.insert(TileKey { zone: tile.grid.zone, tile: tile.key }, Some(new.tiles.len() as u32));
                    new.tiles.push(tile.clone());
                }
            }
        }
        *self = new;
    }

    /// Whether the two have the same zones in the same locations, and the same models.
    fn has_same_outline(&self, old: &Self) -> bool {
        let [level, old_level] = [self.level(), old.level()];
        let [zones, old_zones] = [level, old_level].map(|own| own.map.zones().iter().map(|zone| zone.id()));
        let [locations, old_locations] =
            [level, old_level].map(|own| own.map.locations().all().iter().map(|own| own.zones()));
        Arc::ptr_eq(&level.project, &old_level.project)
            && self.asset_generation == old.asset_generation
            && zones.eq(old_zones)
            && locations.eq(old_locations)
    }

    /// The scenery of a location after the edit, and the areas in which that differs.
    fn scenery_after(&self, old_mesh: &Self, old: &Scenery) -> (Scenery, Vec<Footprint>) {
        let [level, old_level] = [self.level(), old_mesh.level()];
        let affected = self.circuit.affected_since(&old_mesh.circuit);
        let has_same_files =
            level.images.is_same(&old_level.images) && Arc::ptr_eq(level.map.locations(), old_level.map.locations());
        let mut dirty = Vec::new();
        let mut zones = Vec::new();
        for before in &old.zones {
            let Some(zone) = level.map.zone(before.scene.zone.id()) else { continue };
            if has_same_files && Arc::ptr_eq(zone, &before.scene.zone) && zone.objects_among(&affected).next().is_none()
            {
                zones.push(before.clone());
                continue;
            }
            let after = ZoneScenery::of(&self.circuit, zone, Some(&before.scene), self.purpose);
            add_changed_ground(&before.scene, &after.scene, &mut dirty);
            add_changed_objects(before, &after, &mut dirty);
            zones.push(Arc::new(after));
        }
        (Scenery::of(zones), dirty)
    }
}

fn depends_on(tile: &Tile, area: &Footprint) -> bool {
    tile.area().grown(INFLUENCE).meets(area)
        || tile.islands.iter().any(|island| island.hops.get().is_some_and(|hops| hops.area.meets(area)))
}

fn add_changed_ground(before: &ZoneScene, after: &ZoneScene, dirty: &mut Vec<Footprint>) {
    let place = |scene: &ZoneScene| Some(scene.ground.as_ref()?.footprint.moved(scene.zone.centre().xz()));
    let links = |zone: &Zone| (zone.centre(), zone.number(), zone.terrain().map(|terrain| terrain.neighbors));
    let changed = match (&before.ground, &after.ground) {
        (Some(old), Some(new)) if links(&before.zone) == links(&after.zone) => changed_parts(old, new),
        _ => None,
    };
    match changed {
        Some(parts) => dirty.extend(parts.into_iter().map(|part| part.moved(after.zone.centre().xz()))),
        None => dirty.extend(place(before).into_iter().chain(place(after))),
    }
}

/// The parts of a zone in which two grounds differ, or `None` if that may be all of it.
fn changed_parts(old: &GroundSource, new: &GroundSource) -> Option<Vec<Footprint>> {
    if old.is_same(new) {
        return Some(Vec::new());
    }
    let [old, new] = [old.load(LoadMode::Wait)?, new.load(LoadMode::Wait)?];
    let is_plain = [&old, &new].iter().all(|own| own.surface.is_none() && own.unknown.is_none());
    if !is_plain || old.footprint != new.footprint || old.height_range != new.height_range {
        return None;
    }
    let of_images = |old: &Option<Arc<Raster>>, image: &Option<Arc<Raster>>| match (old, image) {
        (None, None) => Some(Vec::new()),
        (Some(old), Some(image)) if old.size() == image.size() => {
            let pixel = new.footprint.size() / image.cells().as_dvec2();
            let areas = image.tiles_changed_from(Some(old)).into_iter().filter(|area| !image.matches_in(old, *area));
            let in_zone = |[first, last]: [UVec2; 2]| Footprint {
                min: new.footprint.min + (first.as_dvec2() - 1.0) * pixel,
                max: new.footprint.min + (last.as_dvec2() + 1.0) * pixel,
            };
            Some(areas.map(in_zone).collect())
        }
        _ => None,
    };
    Some([of_images(&old.lim_tex, &new.lim_tex)?, of_images(&old.holes, &new.holes)?].concat())
}

fn add_changed_objects(before: &ZoneScenery, after: &ZoneScenery, dirty: &mut Vec<Footprint>) {
    for (own, other) in [(before, after), (after, before)] {
        let is_in_place = own.scene.zone.centre() == other.scene.zone.centre();
        let theirs = solids_apart_from(&other.scene, &own.scene, is_in_place);
        for (key, bounds) in solids_apart_from(&own.scene, &other.scene, is_in_place) {
            if !is_in_place || !theirs.contains_key(&key) {
                dirty.push(bounds.footprint());
            }
        }
        let mut by_object: HashMap<_, Vec<_>> = HashMap::default();
        for fixture in &other.fixtures {
            by_object.entry(fixture.object).or_default().push(fixture);
        }
        let changed =
            own.fixtures.iter().filter(|own| !by_object.get(&own.object).is_some_and(|all| all.contains(own)));
        dirty.extend(changed.map(|fixture| fixture.bounds.footprint()));
        let waters = own.waters.iter().filter(|water| !other.waters.contains(water));
        dirty.extend(waters.map(|water| water.bounds().footprint()));
    }
}

/// What tells one solid from any other: its model's address, whether it is a box, and the bits of its matrix.
type SolidKey = (usize, bool, [u32; 12]);

/// The solids of one scene, with their boxes in the world. With `skips_shared`, it leaves out the batches that another
/// has.
fn solids_apart_from(scene: &ZoneScene, other: &ZoneScene, skips_shared: bool) -> HashMap<SolidKey, Bounds> {
    let shared: HashSet<*const Batch> = other.scenery().filter(|_| skips_shared).map(Arc::as_ptr).collect();
    let to_world = DAffine3::from_translation(scene.zone.centre());
    let mut solids = HashMap::default();
    for batch in scene.scenery().filter(|batch| !shared.contains(&Arc::as_ptr(batch))) {
        for instance in &batch.instances {
            let shape = &batch.shapes[instance.shape as usize];
            if shape.collision != Collision::None {
                let key = (
                    Arc::as_ptr(&shape.model).addr(),
                    shape.collision == Collision::Box,
                    instance.matrix.to_cols_array().map(f32::to_bits),
                );
                solids.insert(
                    key,
                    shape.model.bounds_with_colliders().transformed(&(to_world * instance.matrix.as_daffine3())),
                );
            }
        }
    }
    solids
}
