//! One zone as batches: one for its ground, and one for each cell of its objects.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_assets::LoadMode;
use engine_assets::prelude::*;
use engine_base::space::{Bounds, Ray, Transform};
use engine_map::prelude::*;
use engine_map::project::Project;
use engine_map::syntax::properties::CLIP;
use engine_map::{Declaration, MeshKind, Name, Object, ObjectId, PageChanges, Zone};
use glam::{DAffine3, DVec3};

use super::cells::{Cells, Entry, Key, Palette};
use super::{Batch, GroundScene, Hit, Instance, Mask, Placed, Shape, Stand};
use crate::level::Level;
use crate::level::ground::LevelGroundExt;
use crate::terrain::Ground;

/// What each type is drawn with.
pub type Shapes = BTreeMap<Name, Shape>;

#[derive(Clone)]
pub struct ZoneScene {
    pub zone: Arc<Zone>,
    /// `None` while its files are loading.
    pub ground: Option<Ground>,
    pub ground_batch: Option<Arc<Batch>>,
    project: Arc<Project>,
    shapes: Shapes,
    /// A terrain whose model is lost leaves a box, to say so.
    has_lost_terrain: bool,
    mask: Arc<Mask>,
    palette: Palette,
    /// Relative to its centre, and without what is masked.
    cells: Cells,
}

impl Shape {
    /// What objects with this declaration are drawn with.
    pub fn of(level: &Level, declaration: &Declaration, load_mode: LoadMode) -> Self {
        let listed = level.project.object_type(&declaration.name);
        let collision = listed.map(|it| it.collision).unwrap_or_default();
        let shape = match level.assets.ask_model(&declaration.path, load_mode) {
            None => Self::loading(),
            // The map's problems say why.
            Some(Err(_)) => Self::missing(),
            Some(Ok(model)) if model.triangle_count() == 0 => Self::missing(),
            Some(Ok(model)) if declaration.kind == MeshKind::Static => Self::still(model),
            Some(Ok(model)) => Self::playing(
                model,
                listed.and_then(|it| it.clip.as_deref()),
                listed.and_then(|it| it.ticks_per_second),
            ),
        };
        if shape.stand == Stand::Itself { Self { collision, ..shape } } else { shape }
    }
}

impl ZoneScene {
    /// Takes its mask and whatever still fits from `old`. Also gives how many objects it had to visit.
    pub fn build(level: &Level, zone: &Arc<Zone>, old: Option<&Self>, load_mode: LoadMode) -> (Self, usize) {
        let shape_of = |name| level.map.declaration(zone.id(), name).map(|it| Shape::of(level, it, load_mode));
        let shapes =
            zone.object_types().iter().map(|name| (name.clone(), shape_of(name).unwrap_or_else(Shape::missing)));
        let ground = level.ground(zone, load_mode);
        let old_ground = old.and_then(|old| old.ground_batch.as_ref());
        let mut scene = Self {
            zone: zone.clone(),
            ground_batch: (ground.as_ref().filter(|_| zone.terrain().is_some()))
                .map(|ground| GroundScene::batch(level, zone, ground, old_ground, load_mode)),
            ground,
            project: level.project.clone(),
            shapes: shapes.collect(),
            has_lost_terrain: zone.terrain().is_some_and(|it| shape_of(&it.type_name) == Some(Shape::missing())),
            mask: old.map(|old| old.mask.clone()).unwrap_or_default(),
            palette: Palette::default(),
            cells: Cells::default(),
        };
        let Some(old) = old.filter(|old| scene.looks_like(old)) else {
            scene.change([], zone.objects());
            return (scene, zone.object_count());
        };
        (scene.palette, scene.cells) = (old.palette.clone(), old.cells.clone());
        let PageChanges { gone, come } = PageChanges::between(old.zone.pages(), zone.pages());
        let mut news = come.iter().flat_map(|page| zone.objects_of_page(*page)).peekable();
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        // Objects keep their order, but for a few, which are then taken out and put in again.
        for was in gone.iter().flat_map(|page| old.zone.objects_of_page(*page)) {
            let is = news.next_if(|is| is.id() == was.id());
            if is.is_none_or(|is| !look_alike(&was, &is)) {
                removed.push(was);
                added.extend(is);
            }
        }
        scene.change(removed, added.into_iter().chain(news));
        (scene, come.iter().map(|page| zone.pages()[*page].ids.len()).sum())
    }

    /// Whether an object that both have is drawn alike.
    fn looks_like(&self, old: &Self) -> bool {
        let outline = |it: &Self| (it.zone.terrain().map(|it| it.id), it.has_lost_terrain, it.project.rotation_order);
        outline(self) == outline(old)
            && self.shapes.iter().all(|(name, new)| old.shapes.get(name).is_none_or(|it| it == new))
    }

    fn change<'a>(
        &mut self,
        removed: impl IntoIterator<Item = Object<'a>>,
        added: impl IntoIterator<Item = Object<'a>>,
    ) {
        let mut removed: Vec<_> = removed.into_iter().map(|it| Key::new(it.id(), placing(&it).pos)).collect();
        let mut palette = self.palette.clone();
        let added = self.entries(added.into_iter().filter(|object| !self.mask.hides(object)), &mut palette);
        (self.cells, self.palette) = (self.cells.changed(&mut removed, &added, &palette), palette);
    }

    fn entries<'a>(&self, objects: impl Iterator<Item = Object<'a>>, palette: &mut Palette) -> Vec<Entry> {
        let mut places = foldhash::HashMap::default();
        let entry = |object: Object<'a>| {
            let shape = match object.is_terrain() || object.has_properties() {
                true => palette.place_of(&self.shape_of(&object)?),
                false => {
                    (*places
                        .entry(std::ptr::from_ref(object.type_name()))
                        .or_insert_with(|| Some(palette.place_of(&self.shape_of(&object)?))))?
                }
            };
            let matrix = placing(&object).matrix(self.project.rotation_order).as_affine3();
            Some(Entry::new(object.id(), Instance { matrix, shape, phase: object.id().phase() }, palette))
        };
        objects.filter_map(entry).collect()
    }

    /// The shape that one of its objects is drawn with. A terrain's ground is drawn apart.
    pub fn shape_of(&self, object: &Object<'_>) -> Option<Shape> {
        if object.is_terrain() {
            return self.has_lost_terrain.then(Shape::missing);
        }
        let own = self.shapes.get(object.type_name())?;
        let Some(clip) = own.clip.and_then(|_| object.property(CLIP)) else { return Some(own.clone()) };
        let rate = self.project.object_type(object.type_name()).and_then(|listed| listed.ticks_per_second);
        Some(Shape {
            collision: own.collision,
            ..Shape::playing(own.model.clone(), clip.first().map(String::as_str), rate)
        })
    }

    /// Leaves out what a mask hides, and nothing else.
    pub fn masked(mut self, mask: &Arc<Mask>) -> Self {
        let (old, zone) = (std::mem::replace(&mut self.mask, mask.clone()), self.zone.clone());
        if !Arc::ptr_eq(&old, mask) {
            let pages =
                (0..zone.pages().len()).filter(|at| [&old, mask].iter().any(|it| it.may_touch(&zone.pages()[*at])));
            let changed =
                pages.flat_map(|page| zone.objects_of_page(page)).filter(|it| old.hides(it) != mask.hides(it));
            let (hidden, shown): (Vec<_>, Vec<_>) = changed.partition(|object| mask.hides(object));
            self.change(hidden, shown);
        }
        self
    }

    /// Whether its ground was made from the images that the level has now.
    pub(super) fn has_images_of(&self, level: &Level) -> bool {
        let scene = self.ground_batch.as_ref().and_then(|batch| batch.ground.as_ref());
        scene.is_some_and(|scene| scene.has_images_of(level, &self.zone))
    }

    /// The box around its ground in the world, which a stray object cannot stretch. With no ground, around its objects.
    pub fn bounds(&self) -> Bounds {
        self.in_world(self.ground_batch.as_ref().map_or(self.cells.bounds(), |ground| ground.bounds))
    }

    /// The box around all that a ray can meet in it.
    pub(super) fn reach(&self) -> Bounds {
        let Bounds { min, max } = self.ground.iter().fold(self.cells.bounds(), |all, ground| all.union(ground.bounds));
        self.in_world(Bounds { min: min - 0.01, max: max + 0.01 })
    }

    pub fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.shapes.values()
    }

    /// The batches of the objects that are not masked, relative to its centre.
    pub fn scenery(&self) -> impl Iterator<Item = &Arc<Batch>> {
        self.cells.all().map(|cell| &cell.batch)
    }

    pub fn placed(&self) -> impl Iterator<Item = Placed> {
        let shows_ground = self.zone.terrain_object().is_none_or(|terrain| !self.mask.hides(&terrain));
        self.scenery().chain(self.ground_batch.iter().filter(move |_| shows_ground)).map(|batch| self.place(batch))
    }

    /// Adds each shown object whose origin or middle `is_inside`. `verdict` may answer for a whole box of the world.
    pub fn find_inside(
        &self,
        verdict: impl Fn(&Bounds) -> Option<bool>,
        is_inside: impl Fn(DVec3) -> bool,
        found: &mut Vec<ObjectId>,
    ) {
        let (centre, of_all) = (self.zone.centre(), verdict(&self.in_world(self.cells.bounds())));
        for cell in self.cells.all() {
            let Batch { instances, balls, bounds, .. } = &*cell.batch;
            let points = |at: usize| [instances[at].matrix.translation, balls[at].truncate()];
            let is_caught = |at: &usize| points(*at).iter().any(|point| is_inside(centre + point.as_dvec3()));
            match of_all.or_else(|| verdict(&self.in_world(*bounds))) {
                Some(true) => found.extend(&cell.ids),
                Some(false) => {}
                None => found.extend((0..instances.len()).filter(is_caught).map(|at| cell.ids[at])),
            }
        }
    }

    pub fn lacks_models(&self) -> bool {
        self.has_lost_terrain || self.shapes.values().any(|shape| shape.stand == Stand::ForMissing)
    }

    /// Its objects that are drawn as boxes for want of a model, each with the top of its box in the world.
    pub fn missing_objects(&self) -> impl Iterator<Item = (ObjectId, DVec3)> {
        self.cells.all().flat_map(move |cell| {
            cell.batch.instances.iter().zip(&cell.ids).filter_map(move |(instance, id)| {
                let shape =
                    Some(&cell.batch.shapes[instance.shape as usize]).filter(|it| it.stand == Stand::ForMissing)?;
                let bounds = shape.bounds().transformed(&instance.matrix.as_daffine3());
                Some((*id, self.zone.centre() + bounds.centre().with_y(bounds.max.y)))
            })
        })
    }

    /// Masked or not.
    pub fn placed_objects(&self, objects: &[Object<'_>]) -> Vec<Placed> {
        let has_terrain = objects.iter().any(Object::is_terrain);
        let drawn = objects.len() - usize::from(has_terrain && !self.has_lost_terrain);
        let cells = match drawn == self.cells.count()
            && (self.mask.is_empty() || !objects.iter().any(|object| self.mask.hides(object)))
        {
            true => self.cells.clone(),
            false => {
                let mut palette = self.palette.clone();
                Cells::default().changed(&mut [], &self.entries(objects.iter().copied(), &mut palette), &palette)
            }
        };
        let batches = cells.all().map(|cell| &cell.batch).chain(self.ground_batch.iter().filter(|_| has_terrain));
        batches.map(|batch| self.place(batch)).collect()
    }

    pub(super) fn pick_ground(&self, ray: &Ray) -> Option<Hit> {
        self.zone.terrain()?;
        Some(self.hit(ray, None, self.ground.as_ref()?.cast(&self.local(ray))?))
    }

    /// Tells of each object that a ray meets before `limit`, which `found` may lower.
    pub(super) fn pick_objects(&self, ray: &Ray, time: f64, limit: &mut f64, found: &mut impl FnMut(Hit, &mut f64)) {
        let local = self.local(ray);
        self.cells.along(&local, limit, &mut |cell, limit| {
            for (enter, index) in cell.batch.balls_along(&local, *limit) {
                let cast = || cell.batch.cast(index, &local, time);
                if let Some(distance) = (enter <= *limit).then(cast).flatten().filter(|it| it <= limit) {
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

/// Where an object is within its zone.
fn placing(object: &Object<'_>) -> Transform {
    if object.is_terrain() { Transform::IDENTITY } else { object.transform() }
}

fn look_alike(was: &Object<'_>, is: &Object<'_>) -> bool {
    match was.has_properties() || is.has_properties() {
        true => was.text() == is.text(),
        false => was.transform() == is.transform() && was.type_name() == is.type_name(),
    }
}
