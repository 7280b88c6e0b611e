//! One zone as batches: one for its ground, and one for each page of its text.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::{Batch, GroundScene, Hit, Instance, Mask, Placed, Shape, Stand};
use crate::assets::Patience;
use crate::level::Level;
use crate::map::{Declaration, MeshKind, Name, Object, ObjectId, Zone};
use crate::space::{Bounds, Ray, Transform};
use crate::terrain::Ground;

/// The property of an animated object that names the clip to play.
const CLIP: &str = "Clip";

/// What each type is drawn with.
pub type Shapes = BTreeMap<Name, Shape>;

/// The objects of one page, and the id of each instance.
struct PageScene {
    batch: Arc<Batch>,
    ids: Vec<ObjectId>,
}

#[derive(Clone)]
pub struct ZoneScene {
    pub zone: Arc<Zone>,
    /// `None` while its files are loading.
    pub ground: Option<Ground>,
    pub ground_batch: Option<Arc<Batch>>,
    /// Around its objects, relative to its centre.
    object_bounds: Bounds,
    shapes: Shapes,
    pages: Vec<Arc<PageScene>>,
    /// The same, less what is masked. Only these are placed and picked.
    shown: Vec<Arc<PageScene>>,
    shows_ground: bool,
}

impl Shape {
    /// What objects with this declaration are drawn with.
    pub fn of(level: &Level, declaration: &Declaration, patience: Patience) -> Self {
        let listed = level.project.object_type(&declaration.name);
        let collision = listed.map(|it| it.collision).unwrap_or_default();
        let shape = match level.assets.ask_model(&declaration.path, patience) {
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
    /// Takes whatever still fits from `old`, and adds the objects that it had to visit to `visited`.
    pub fn build(level: &Level, zone: &Arc<Zone>, old: Option<&Self>, patience: Patience, visited: &mut usize) -> Self {
        let shape_of = |name| level.map.declaration(zone.id(), name).map(|it| Shape::of(level, it, patience));
        let mut shapes: Shapes = zone
            .object_types()
            .iter()
            .map(|name| (name.clone(), shape_of(name).unwrap_or_else(Shape::missing)))
            .collect();
        let lost_terrain =
            zone.terrain().map(|it| &it.type_name).filter(|name| shape_of(name) == Some(Shape::missing()));
        shapes.extend(lost_terrain.map(|name| (name.clone(), Shape::missing())));

        let terrain_id = |zone: &Zone| zone.terrain().map(|terrain| terrain.id);
        let reusable = old.filter(|old| terrain_id(&old.zone) == terrain_id(zone));
        let changed = |old: &Self, name: &Name| old.shapes.get(name) != shapes.get(name);
        let any_changed = reusable.is_some_and(|old| old.shapes != shapes);
        let old_pages = reusable.iter().flat_map(|old| old.zone.pages().iter().map(Arc::as_ptr).zip(&old.pages));
        let old_pages: HashMap<_, _> = old_pages.collect();
        let pages: Vec<_> = (zone.pages().iter().enumerate())
            .map(|(index, page)| {
                let is_stale =
                    any_changed && reusable.is_some_and(|old| page.content.types.iter().any(|it| changed(old, it)));
                old_pages.get(&Arc::as_ptr(page)).filter(|_| !is_stale).map(|&kept| kept.clone()).unwrap_or_else(|| {
                    *visited += page.ids.len();
                    Arc::new(PageScene::build(level, zone, index, &shapes))
                })
            })
            .collect();

        let ground = level.ground(zone, patience);
        let old_ground = old.and_then(|old| old.ground_batch.as_ref());
        let ground_batch = (ground.as_ref().filter(|_| zone.terrain().is_some()))
            .map(|ground| GroundScene::batch(level, zone, ground, old_ground, patience));
        let object_bounds = pages.iter().fold(Bounds::EMPTY, |all, page| all.union(page.batch.bounds));
        let shown = pages.clone();
        Self { zone: zone.clone(), ground, ground_batch, object_bounds, shapes, pages, shown, shows_ground: true }
    }

    /// Leaves out what a mask hides. `old` is an earlier state of the zone under the same mask.
    pub(crate) fn masked(mut self, mask: &Mask, old: Option<&Self>) -> Self {
        let known = old.iter().flat_map(|old| old.pages.iter().map(Arc::as_ptr).zip(&old.shown));
        let known: HashMap<_, _> = known.collect();
        for (index, (page, text)) in self.pages.iter().zip(self.zone.pages()).enumerate() {
            self.shown[index] = match known.get(&Arc::as_ptr(page)) {
                Some(&shown) => shown.clone(),
                None if !mask.may_touch(text) => page.clone(),
                None => Arc::new(page.only(self.zone.objects_of_page(index).filter(|object| !mask.hides(object)))),
            };
        }
        self.shows_ground = self.zone.terrain_object().is_none_or(|terrain| !mask.hides(&terrain));
        self
    }

    /// Whether its ground was made from the images that the level has now.
    pub(super) fn has_images_of(&self, level: &Level) -> bool {
        let scene = self.ground_batch.as_ref().and_then(|batch| batch.ground.as_ref());
        scene.is_some_and(|scene| scene.has_images_of(level, &self.zone))
    }

    /// The box around its ground in the world, which a stray object cannot stretch. With no ground, around its objects.
    pub fn bounds(&self) -> Bounds {
        let local = self.ground_batch.as_ref().map_or(self.object_bounds, |ground| ground.bounds);
        local.transformed(&DAffine3::from_translation(self.zone.centre()))
    }

    /// The batches of all its objects, masked or not, relative to its centre.
    pub fn scenery(&self) -> impl Iterator<Item = &Arc<Batch>> {
        batches(&self.pages)
    }

    pub fn placed(&self) -> impl Iterator<Item = Placed> {
        let ground = self.ground_batch.iter().filter(|_| self.shows_ground);
        batches(&self.shown).chain(ground).map(|batch| self.place(batch.clone()))
    }

    /// Each shown object with its origin and the middle of its box, in the parts of the world that `may_matter`.
    pub fn landmarks(&self, may_matter: impl Fn(&Bounds) -> bool) -> impl Iterator<Item = (ObjectId, [DVec3; 2])> {
        let to_world = DAffine3::from_translation(self.zone.centre());
        let pages = self.shown.iter().filter(move |page| may_matter(&page.batch.bounds.transformed(&to_world)));
        pages.flat_map(move |page| {
            page.batch.instances.iter().zip(&page.ids).map(move |(instance, id)| {
                let matrix = to_world * instance.matrix.as_daffine3();
                let middle = page.batch.shapes[instance.shape as usize].bounds().centre();
                (*id, [matrix.translation, matrix.transform_point3(middle)])
            })
        })
    }

    /// Its objects that are drawn as boxes for want of a model, each with the top of its box in the world.
    pub fn missing_objects(&self) -> impl Iterator<Item = (ObjectId, DVec3)> {
        let has_any = self.shapes.values().any(|shape| shape.stand == Stand::ForMissing);
        self.shown.iter().filter(move |_| has_any).flat_map(move |page| {
            page.batch.instances.iter().zip(&page.ids).filter_map(move |(instance, id)| {
                let shape =
                    Some(&page.batch.shapes[instance.shape as usize]).filter(|it| it.stand == Stand::ForMissing)?;
                let bounds = shape.bounds().transformed(&instance.matrix.as_daffine3());
                Some((*id, self.zone.centre() + bounds.centre().with_y(bounds.max.y)))
            })
        })
    }

    /// The shape that one of its objects is drawn with, and where in its clip that starts.
    pub(crate) fn shape_of(&self, object: &Object<'_>) -> Option<(Shape, u8)> {
        let page = self.pages.get(object.page_index())?;
        let instance = page.batch.instances[page.ids.iter().position(|id| *id == object.id())?];
        Some((page.batch.shapes[instance.shape as usize].clone(), instance.phase))
    }

    /// The batches of the objects that are not masked.
    pub(crate) fn shown_scenery(&self) -> impl Iterator<Item = &Arc<Batch>> {
        batches(&self.shown)
    }

    pub(crate) fn placed_objects(&self, objects: &[Object<'_>]) -> Vec<Placed> {
        let mut placed = Vec::new();
        for run in objects.chunk_by(|left, right| left.page_index() == right.page_index()) {
            let Some(page) = self.pages.get(run[0].page_index()) else { continue };
            placed.push(self.place(page.only(run.iter().copied()).batch));
        }
        let ground = self.ground_batch.clone().filter(|_| objects.iter().any(Object::is_terrain));
        placed.extend(ground.map(|batch| self.place(batch)));
        placed
    }

    pub(super) fn pick_ground(&self, ray: &Ray) -> Option<Hit> {
        self.zone.terrain()?;
        Some(self.hit(ray, None, self.ground.as_ref()?.cast(&self.local(ray))?))
    }

    pub(super) fn pick_objects(&self, ray: &Ray, time: f64) -> impl Iterator<Item = Hit> {
        let local = self.local(ray);
        let pages = if local.through(&self.object_bounds).is_some() { &self.shown[..] } else { &[] };
        pages.iter().flat_map(move |page| {
            page.batch.cast(local, time).map(move |(index, distance)| self.hit(ray, Some(page.ids[index]), distance))
        })
    }

    fn place(&self, batch: Arc<Batch>) -> Placed {
        Placed { batch, matrix: DAffine3::from_translation(self.zone.centre()) }
    }

    fn local(&self, ray: &Ray) -> Ray {
        Ray { origin: ray.origin - self.zone.centre(), ..*ray }
    }

    fn hit(&self, ray: &Ray, object: Option<ObjectId>, distance: f64) -> Hit {
        Hit { zone: self.zone.id(), object, distance, point: ray.at(distance) }
    }
}

fn batches(pages: &[Arc<PageScene>]) -> impl Iterator<Item = &Arc<Batch>> {
    pages.iter().map(|page| &page.batch).filter(|batch| !batch.instances.is_empty())
}

impl PageScene {
    fn only<'a>(&self, objects: impl Iterator<Item = Object<'a>>) -> Self {
        let mut wanted: Vec<_> = objects.map(|object| object.id()).collect();
        wanted.sort_unstable();
        let all = self.batch.instances.iter().copied().zip(self.ids.iter().copied());
        let (instances, ids) = all.filter(|(_, id)| wanted.binary_search(id).is_ok()).unzip();
        Self { batch: Arc::new(Batch::new(self.batch.shapes.clone(), instances)), ids }
    }

    fn build(level: &Level, zone: &Zone, page: usize, shapes: &Shapes) -> Self {
        let content = &zone.pages()[page].content;
        let mut own: Vec<Shape> =
            content.types.iter().map(|it| shapes.get(it).cloned().unwrap_or_else(Shape::loading)).collect();
        let (mut instances, mut ids) = (Vec::with_capacity(content.rows.len()), Vec::with_capacity(content.rows.len()));
        for (object, row) in zone.objects_of_page(page).zip(&content.rows) {
            let (mut shape, mut transform) = (row.type_index as usize, row.transform);
            if object.is_terrain() {
                // Its ground is drawn apart. Only a lost model leaves a box, to say so.
                if own[shape].stand != Stand::ForMissing {
                    continue;
                }
                transform = Transform::IDENTITY;
            }
            if let Some(clip) = own[shape].clip.and_then(|_| object.property(CLIP)) {
                let rate = level.project.object_type(object.type_name()).and_then(|listed| listed.ticks_per_second);
                let playing = Shape::playing(own[shape].model.clone(), clip.first().map(String::as_str), rate);
                own.push(Shape { collision: own[shape].collision, ..playing });
                shape = own.len() - 1;
            }
            let matrix = transform.matrix(level.project.rotation_order).as_affine3();
            instances.push(Instance { matrix, shape: shape as u32, phase: object.id().phase() });
            ids.push(object.id());
        }
        Self { batch: Arc::new(Batch::new(own, instances)), ids }
    }
}
