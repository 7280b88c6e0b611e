//! One zone as batches: one for its ground, one for each cell of its objects, and those of its lamps.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use engine_assets::LoadMode;
use engine_assets::prelude::*;
use engine_base::space::{Bounds, Ray, Transform};
use engine_map::look::Tint;
use engine_map::prelude::*;
use engine_map::project::Project;
use engine_map::syntax::relation::{has_built_in_name, is_named_light, is_named_water_surface};
use engine_map::{Name, Object, ObjectId, PageChanges, Zone};
use glam::{DAffine3, DVec3};

use super::batch::{Batch, Instance, Lamp, Placed};
use super::cells::{Cells, Entry, Key, ShapeTable};
use super::dug_ground::DugGround;
use super::ground::GroundScene;
use super::hit::Hit;
use super::lamps::{self, ZoneLamps};
use super::mask::Mask;
use super::shape::{ModelState, Shape};
use super::waters::ZoneWaters;
use crate::level::Level;
use crate::level::ground::LevelGroundExt;
use crate::terrain::GroundSource;

/// One zone, ready to draw and to pick.
#[derive(Clone)]
pub struct ZoneScene {
    pub zone: Arc<Zone>,
    /// What the zone's ground is made of, or `None` while its model is loading.
    pub ground: Option<Arc<GroundSource>>,
    pub ground_batch: Option<Arc<Batch>>,
    /// What is drawn and picked in place of that, while the mask digs into it.
    dug_ground: Option<DugGround>,
    project: Arc<Project>,
    /// What each type is drawn with. A built-in type is not drawn.
    shapes: BTreeMap<Name, Shape>,
    /// Whether the terrain's model cannot be read. The terrain is then drawn as a box too, to say so.
    lacks_terrain_model: bool,
    mask: Arc<Mask>,
    shape_table: ShapeTable,
    /// The objects that are not masked, relative to the zone's centre.
    cells: Cells,
    /// Whether the type `light` is the built-in one.
    has_built_in_light: bool,
    lamps: ZoneLamps,
    waters: ZoneWaters,
}

impl ZoneScene {
    /// Builds the scene of a zone, and gives how many objects it had to visit. It takes its mask and whatever still
    /// fits from `old`.
    pub fn build(level: &Level, zone: &Arc<Zone>, old: Option<&Self>, load_mode: LoadMode) -> (Self, usize) {
        let mut scene = Self::without_objects(level, zone, old, load_mode);
        let visited = match old {
            Some(old) if scene.draws_objects_as(old) => scene.take_over_objects(old),
            _ => {
                scene.change([], zone.objects());
                zone.object_count()
            }
        };
        let known = old.filter(|old| scene.draws_objects_as(old));
        scene.read_lamps(&known.map(|old| old.lamps.clone()).unwrap_or_default());
        scene.read_waters(&known.map(|old| old.waters.clone()).unwrap_or_default());
        scene.dig_ground();
        (scene, visited)
    }

    fn dig_ground(&mut self) {
        let level = self.mask.ground_level.map(|level| level - self.zone.centre().y);
        let old = self.dug_ground.take();
        self.dug_ground =
            self.ground_batch.as_ref().zip(level).and_then(|(whole, level)| DugGround::of(whole, level, old.as_ref()));
    }

    fn shown_ground(&self) -> Option<&Arc<Batch>> {
        self.dug_ground.as_ref().map(|dug| &dug.batch).or(self.ground_batch.as_ref())
    }

    fn read_lamps(&mut self, known: &ZoneLamps) {
        if self.has_built_in_light {
            self.lamps = ZoneLamps::of(&self.zone, self.project.rotation_order, &self.mask, known);
        }
    }

    fn read_waters(&mut self, known: &ZoneWaters) {
        if self.zone.has_shape_types() {
            let surfaces = self.zone.objects_of_types(is_named_water_surface);
            let shown = surfaces.filter(|object| self.is_water_surface(object) && !self.mask.hides(object));
            self.waters = ZoneWaters::of(shown, self.project.rotation_order, known);
        }
    }

    fn is_water_surface(&self, object: &Object<'_>) -> bool {
        is_named_water_surface(object.type_name()) && !self.shapes.contains_key(object.type_name())
    }

    fn without_objects(level: &Level, zone: &Arc<Zone>, old: Option<&Self>, load_mode: LoadMode) -> Self {
        let shape_of = |name| Some(Shape::of(level, level.map.declaration(zone.id(), name)?, load_mode));
        let drawn_types = zone.object_types().iter().filter(|name| !level.map.is_built_in(&level.project, name));
        let shapes = drawn_types.map(|name| (name.clone(), shape_of(name).unwrap_or_else(Shape::missing)));
        let ground = level.ground_source(zone, load_mode).map(Arc::new);
        let ground_batch = match &ground {
            Some(ground) if zone.terrain().is_some() => {
                Some(ground_batch(level, zone, ground, old.and_then(|old| old.ground_batch.as_ref())))
            }
            _ => None,
        };
        Self {
            zone: zone.clone(),
            ground,
            ground_batch,
            dug_ground: old.and_then(|old| old.dug_ground.clone()),
            project: level.project.clone(),
            shapes: shapes.collect(),
            lacks_terrain_model: zone
                .terrain()
                .is_some_and(|terrain| shape_of(&terrain.type_name) == Some(Shape::missing())),
            mask: old.map(|old| old.mask.clone()).unwrap_or_default(),
            shape_table: ShapeTable::default(),
            cells: Cells::default(),
            has_built_in_light: (zone.object_types().iter())
                .any(|name| is_named_light(name) && level.map.is_built_in(&level.project, name)),
            lamps: ZoneLamps::default(),
            waters: ZoneWaters::default(),
        }
    }

    /// Whether an object that both have is drawn alike.
    fn draws_objects_as(&self, old: &Self) -> bool {
        let terrain_id = |scene: &Self| scene.zone.terrain().map(|terrain| terrain.id);
        let is_drawn_alike = |name| self.shapes.get(name) == old.shapes.get(name);
        // A type's properties may give its objects their tint, their lights or their ripples.
        let has_same_properties = |name| {
            let [new, old] =
                [self, old].map(|scene| scene.project.object_type(name).map(|listed| &listed.properties[..]));
            new.unwrap_or_default() == old.unwrap_or_default()
        };
        terrain_id(self) == terrain_id(old)
            && self.lacks_terrain_model == old.lacks_terrain_model
            && self.project.rotation_order == old.project.rotation_order
            && (Arc::ptr_eq(&self.project, &old.project) || self.zone.object_types().iter().all(has_same_properties))
            && (self.mask.cut_above.is_none() || self.zone.centre().y == old.zone.centre().y)
            && self.zone.object_types().intersection(old.zone.object_types()).all(is_drawn_alike)
    }

    /// Takes the cells of an earlier state, and changes them by the pages that differ. Gives how many objects it
    /// visited.
    fn take_over_objects(&mut self, old: &Self) -> usize {
        self.shape_table = old.shape_table.clone();
        self.cells = old.cells.clone();
        let zone = self.zone.clone();
        let PageChanges { removed: old_pages, added: new_pages } = PageChanges::between(old.zone.pages(), zone.pages());
        let mut new_objects = new_pages.iter().flat_map(|page| zone.objects_of_page(*page)).peekable();
        let mut removed = Vec::new();
        let mut added = Vec::new();
        // Objects keep their order, but for a few, which are then taken out and put in again.
        for before in old_pages.iter().flat_map(|page| old.zone.objects_of_page(*page)) {
            match new_objects.next_if(|after| after.id() == before.id()) {
                Some(after) if is_drawn_alike(&before, &after) => {}
                Some(after) => {
                    removed.push(before);
                    added.push(after);
                }
                None => removed.push(before),
            }
        }
        self.change(removed, added.into_iter().chain(new_objects));
        new_pages.iter().map(|page| zone.pages()[*page].ids.len()).sum()
    }

    fn change<'a>(
        &mut self,
        removed: impl IntoIterator<Item = Object<'a>>,
        added: impl IntoIterator<Item = Object<'a>>,
    ) {
        let key = |object: Object<'a>| Key::new(object.id(), transform_in_zone(&object).pos);
        // Leaving out what never had an entry keeps the cell at its place as it is.
        let had_entry = |object: &Object<'_>| match object.is_terrain() {
            true => self.lacks_terrain_model,
            false => !(self.has_built_in_light && is_named_light(object.type_name())),
        };
        let mut removed: Vec<_> = removed.into_iter().filter(had_entry).map(key).collect();
        let mut table = self.shape_table.clone();
        let added = self.entries(added.into_iter().filter(|object| !self.mask.hides(object)), &mut table);
        self.cells = self.cells.changed(&mut removed, &added, &table);
        self.shape_table = table;
    }

    /// An entry for each of the objects that is drawn. New shapes are added to the table.
    fn entries<'a>(&self, objects: impl Iterator<Item = Object<'a>>, table: &mut ShapeTable) -> Vec<Entry> {
        // Objects with no properties of their own are drawn as their type is, which saves most of the searches.
        let mut shape_of_type = foldhash::HashMap::default();
        let mut entries = Vec::new();
        for object in objects {
            let mut look_up = || Some((table.index_of(&self.shape_of(&object)?), Tint::of(&object, &self.project)));
            let shape = if object.is_terrain() || object.has_properties() {
                look_up()
            } else {
                *shape_of_type.entry(std::ptr::from_ref(object.type_name())).or_insert_with(look_up)
            };
            let Some((shape, tint)) = shape else { continue };
            let matrix = transform_in_zone(&object).matrix(self.project.rotation_order).as_affine3();
            let instance = Instance { matrix, shape, phase: object.id().phase(), tint };
            entries.push(Entry::new(object.id(), instance, table));
        }
        entries
    }

    /// The shape that one of its objects is drawn with. A terrain's ground is drawn apart.
    pub fn shape_of(&self, object: &Object<'_>) -> Option<Shape> {
        if object.is_terrain() {
            return self.lacks_terrain_model.then(Shape::missing);
        }
        Some(self.shapes.get(object.type_name())?.of_object(object, &self.project))
    }

    /// Leaves out what a mask hides, and nothing else.
    pub fn masked(mut self, mask: &Arc<Mask>) -> Self {
        if Arc::ptr_eq(&self.mask, mask) {
            return self;
        }
        let old_mask = std::mem::replace(&mut self.mask, mask.clone());
        let zone = self.zone.clone();
        let mut hidden = Vec::new();
        let mut shown = Vec::new();
        for (index, page) in zone.pages().iter().enumerate() {
            if !old_mask.may_touch(page) && !mask.may_touch(page) {
                continue;
            }
            for object in zone.objects_of_page(index) {
                match (old_mask.hides(&object), mask.hides(&object)) {
                    (false, true) => hidden.push(object),
                    (true, false) => shown.push(object),
                    (false, false) | (true, true) => {}
                }
            }
        }
        self.change(hidden, shown);
        self.read_lamps(&ZoneLamps::default());
        self.read_waters(&self.waters.clone());
        self.dig_ground();
        self
    }

    /// Whether its ground uses one of some changed images, by their plain paths, or more is known of it by now.
    pub(super) fn has_outdated_ground(&self, changed_images: &BTreeSet<String>) -> bool {
        let Some(scene) = self.ground_batch.as_ref().and_then(|batch| batch.ground.as_ref()) else { return false };
        (!changed_images.is_empty() && scene.uses_any(changed_images))
            || self.ground.as_ref().is_some_and(|ground| ground.has_outdated_bounds())
    }

    /// The box around its ground in the world, which a stray object cannot stretch. With no ground, it is the box
    /// around its objects.
    pub fn bounds(&self) -> Bounds {
        self.in_world(self.ground_batch.as_ref().map_or(self.cells.bounds(), |ground| ground.bounds))
    }

    /// The box around all that a ray can meet in it.
    pub(super) fn picking_bounds(&self) -> Bounds {
        let mut bounds = self.cells.bounds().union(self.waters.bounds());
        if let Some(ground) = &self.ground {
            bounds = bounds.union(ground.bounds);
        }
        if let Some(dug) = &self.dug_ground {
            bounds = bounds.union(dug.batch.bounds);
        }
        self.in_world(Bounds { min: bounds.min - 0.01, max: bounds.max + 0.01 })
    }

    /// The shape of each of its types.
    pub fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.shapes.values()
    }

    /// The batches of the objects that are not masked, relative to its centre.
    pub fn scenery(&self) -> impl Iterator<Item = &Arc<Batch>> {
        let waters = self.waters.all().iter().map(|water| &water.batch);
        self.cells.all().map(|cell| &cell.batch).chain(self.lamps.batches()).chain(waters)
    }

    /// Its objects of the type `light` that are not masked, each with where it is in the world.
    pub fn lamps(&self) -> impl Iterator<Item = (&Lamp, DVec3)> {
        let lamps = self.lamps.batches().flat_map(|batch| &batch.lamps);
        lamps.map(|lamp| (lamp, self.zone.centre() + lamp.light.position.as_dvec3()))
    }

    /// All that there is to draw of it.
    pub fn placed(&self) -> impl Iterator<Item = Placed> {
        let shows_ground = self.zone.terrain_object().is_none_or(|terrain| !self.mask.hides(&terrain));
        let ground = if shows_ground { self.shown_ground() } else { None };
        self.scenery().chain(ground).map(|batch| self.place(batch))
    }

    /// Adds each shown object whose origin or middle `is_inside`. `verdict` may answer for a whole box of the world.
    pub fn find_inside(
        &self,
        verdict: impl Fn(&Bounds) -> Option<bool>,
        is_inside: impl Fn(DVec3) -> bool,
        found: &mut Vec<ObjectId>,
    ) {
        let centre = self.zone.centre();
        found.extend(self.lamps().filter(|(_, place)| is_inside(*place)).filter_map(|(lamp, _)| lamp.object));
        let verdict_on_all = verdict(&self.in_world(self.cells.bounds()));
        for cell in self.cells.all() {
            let Batch { instances, spheres, bounds, .. } = &*cell.batch;
            match verdict_on_all.or_else(|| verdict(&self.in_world(*bounds))) {
                Some(true) => found.extend(&cell.ids),
                Some(false) => {}
                None => {
                    for ((id, instance), sphere) in cell.ids.iter().zip(instances).zip(spheres) {
                        let origin = centre + instance.matrix.translation.as_dvec3();
                        if is_inside(origin) || is_inside(centre + sphere.truncate().as_dvec3()) {
                            found.push(*id);
                        }
                    }
                }
            }
        }
    }

    /// Whether any of its models cannot be read.
    pub fn lacks_models(&self) -> bool {
        self.lacks_terrain_model || self.shapes.values().any(|shape| shape.state == ModelState::Missing)
    }

    /// Its objects that are drawn as boxes for want of a model, each with the top of its box in the world.
    pub fn missing_objects(&self) -> impl Iterator<Item = (ObjectId, DVec3)> {
        self.cells.all().flat_map(move |cell| {
            cell.batch.instances.iter().zip(&cell.ids).filter_map(move |(instance, id)| {
                let shape = &cell.batch.shapes[instance.shape as usize];
                if shape.state != ModelState::Missing {
                    return None;
                }
                let bounds = shape.bounds().transformed(&instance.matrix.as_daffine3());
                Some((*id, self.zone.centre() + bounds.centre().with_y(bounds.max.y)))
            })
        })
    }

    /// Some of its objects to draw, whether they are masked or not.
    pub fn placed_objects(&self, objects: &[Object<'_>]) -> Vec<Placed> {
        let has_terrain = objects.iter().any(Object::is_terrain);
        let is_drawn = |object: &&Object<'_>| match object.is_terrain() {
            true => self.lacks_terrain_model,
            false => !has_built_in_name(object.type_name()) || self.shapes.contains_key(object.type_name()),
        };
        let instances = objects.iter().filter(is_drawn).count();
        let is_all_that_is_shown = instances == self.cells.count()
            && (self.mask.is_empty() || !objects.iter().any(|object| self.mask.hides(object)));
        let cells = if is_all_that_is_shown {
            self.cells.clone()
        } else {
            let mut table = self.shape_table.clone();
            let entries = self.entries(objects.iter().copied(), &mut table);
            Cells::default().changed(&mut [], &entries, &table)
        };
        let ground = if has_terrain { self.ground_batch.as_ref() } else { None };
        let lamps =
            self.has_built_in_light.then(|| lamps::batch_of(objects.iter().copied(), self.project.rotation_order));
        let lamps = lamps.filter(|batch| !batch.lamps.is_empty()).map(Arc::new);
        let surfaces = objects.iter().copied().filter(|object| self.is_water_surface(object));
        let waters = ZoneWaters::of(surfaces, self.project.rotation_order, &self.waters);
        let apart = ground.into_iter().chain(&lamps).chain(waters.all().iter().map(|water| &water.batch));
        cells.all().map(|cell| &cell.batch).chain(apart).map(|batch| self.place(batch)).collect()
    }

    /// In [`LoadMode::Background`], the ray meets the ground as it is drawn, and all of it is then read for the next.
    pub(super) fn pick_ground(&self, ray: &Ray, load_mode: LoadMode, heeds_holes: bool) -> Option<Hit> {
        self.zone.terrain()?;
        let source = self.ground.as_ref()?;
        let mut ground = match load_mode {
            LoadMode::Wait => source.load(load_mode),
            LoadMode::Background => source.resident().or_else(|| source.load(load_mode)),
        }?;
        ground.holes.take_if(|_| !heeds_holes);
        let distance = match &self.dug_ground {
            Some(dug) => dug.cast(&ground, &self.local(ray))?,
            None => ground.cast(&self.local(ray))?,
        };
        source.load(LoadMode::Background);
        Some(self.hit(ray, None, distance))
    }

    /// Tells of each object that a ray meets before `limit`, which `found` may lower.
    pub(super) fn pick_objects(&self, ray: &Ray, time: f64, limit: &mut f64, found: &mut impl FnMut(Hit, &mut f64)) {
        let local = self.local(ray);
        for water in self.waters.all().iter().filter(|water| local.through(&water.batch.bounds).is_some()) {
            if let Some(distance) = water.batch.cast(0, &local, time).filter(|distance| *distance <= *limit) {
                found(self.hit(ray, Some(water.object), distance), limit);
            }
        }
        self.cells.visit_along(&local, limit, &mut |cell, limit| {
            for (enter, index) in cell.batch.spheres_along(&local, *limit) {
                if enter <= *limit
                    && let Some(distance) = cell.batch.cast(index, &local, time)
                    && distance <= *limit
                {
                    found(self.hit(ray, Some(cell.ids[index]), distance), limit);
                }
            }
        });
    }

    fn place(&self, batch: &Arc<Batch>) -> Placed {
        Placed { batch: batch.clone(), matrix: DAffine3::from_translation(self.zone.centre()) }
    }

    fn in_world(&self, bounds: Bounds) -> Bounds {
        Bounds { min: bounds.min + self.zone.centre(), max: bounds.max + self.zone.centre() }
    }

    fn local(&self, ray: &Ray) -> Ray {
        Ray { origin: ray.origin - self.zone.centre(), ..*ray }
    }

    fn hit(&self, ray: &Ray, object: Option<ObjectId>, distance: f64) -> Hit {
        Hit { zone: self.zone.id(), object, distance, point: ray.at(distance) }
    }
}

/// The batch of a zone's ground, which is `old` itself if nothing has changed.
fn ground_batch(level: &Level, zone: &Zone, ground: &Arc<GroundSource>, old: Option<&Arc<Batch>>) -> Arc<Batch> {
    let old_scene = old.and_then(|batch| batch.ground.as_ref());
    let scene = GroundScene::build(level, zone, ground, old_scene);
    match old {
        Some(old) if old_scene == Some(&scene) => old.clone(),
        _ => Arc::new(Batch::of_ground(scene)),
    }
}

/// Where an object is within its zone. The terrain's own position is the zone's centre.
fn transform_in_zone(object: &Object<'_>) -> Transform {
    if object.is_terrain() { Transform::IDENTITY } else { object.transform() }
}

fn is_drawn_alike(before: &Object<'_>, after: &Object<'_>) -> bool {
    if before.has_properties() || after.has_properties() {
        before.text() == after.text()
    } else {
        before.transform() == after.transform() && before.type_name() == after.type_name()
    }
}
