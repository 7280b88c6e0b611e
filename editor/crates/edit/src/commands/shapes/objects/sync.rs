//! Compares the objects that a shape has with those that it wants, and changes only what differs.

use std::collections::{BTreeMap, BTreeSet};

use engine_base::space::Transform;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::generated::{GENERATED_BY, GeneratedTag};
use engine_map::syntax::relation::{GROUP, LAYER, PREFAB, UID};
use engine_map::{Change, EditError, Insertion, Map, Name, Object, ObjectId, Uid};
use foldhash::HashMap;
use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::listing::{Listing, Rank, rank_by_place};
use super::wanted::Wanted;
use crate::commands::edit::Planner;
use crate::commands::prefab_links::Templates;
use crate::commands::prefabs::update_instances;
use crate::commands::relations::ids::unused_like;
use crate::commands::relations::origin_property;
use crate::commands::relations::references::removal;
use crate::commands::relations::references::single;
use crate::commands::shapes::overrides::{is_as_made, omit, release};
use crate::shape::Shape;

/// How far from its origin a piece that has come or gone may have kept a wood away.
const PIECE_RADIUS: f64 = 8.0;

/// The new objects of one shape, and how to rank those that it has.
struct Additions<'a> {
    shape: &'a Shape,
    objects: Vec<(Rank, Wanted)>,
    /// The rank of each of its objects that stays. With none, they are ranked by their places.
    ranks: Option<HashMap<ObjectId, Rank>>,
}

/// What stands in the slot of a wanted object.
#[derive(Clone, Copy, PartialEq)]
enum Slot {
    /// Nothing does yet, so the object is to be added.
    Free,
    Filled(ObjectId),
    /// Its object was edited by hand, so it stays empty.
    Emptied,
}

/// What must change for the shapes to have the objects that they want.
pub struct Changes<'a> {
    level: &'a Level,
    removed: Vec<Object<'a>>,
    changed: Vec<(ObjectId, Change)>,
    added: Vec<Additions<'a>>,
    omitted: BTreeMap<Uid, BTreeSet<String>>,
    counts: BTreeMap<Uid, usize>,
    /// The ground that pieces have left or come to.
    places: Vec<(DVec2, f64)>,
}

impl<'a> Changes<'a> {
    pub fn new(level: &'a Level) -> Self {
        Self {
            level,
            removed: Vec::new(),
            changed: Vec::new(),
            added: Vec::new(),
            omitted: BTreeMap::new(),
            counts: BTreeMap::new(),
            places: Vec::new(),
        }
    }

    pub fn places(&self) -> Vec<(DVec2, f64)> {
        self.places.clone()
    }

    fn count(&mut self, uid: &Uid, more: usize) {
        if more > 0 {
            *self.counts.entry(uid.clone()).or_default() += more;
        }
    }

    /// Removes objects, but for any that has been edited by hand.
    pub fn remove_all(&mut self, uid: &Uid, objects: Vec<Object<'a>>) {
        self.count(uid, objects.len());
        let verdicts: Vec<_> =
            objects.par_iter().with_min_len(1024).map(|object| is_as_made(&self.level.project, object)).collect();
        for (object, is_as_made) in objects.into_iter().zip(verdicts) {
            if is_as_made { self.removed.push(object) } else { self.keep(uid, &object, true) }
        }
    }

    /// Lets go of an object that has been edited by hand, as in a text editor.
    fn keep(&mut self, uid: &Uid, object: &Object<'_>, empties_slot: bool) {
        self.changed.push((object.id(), release(object)));
        if let Some(tag) = object.generated_tag().filter(|_| empties_slot) {
            self.omitted.entry(uid.clone()).or_default().insert(tag.slot);
        }
    }

    /// Matches all the objects of a shape. They are listed in the order in which they are wanted.
    pub fn match_whole(&mut self, shape: &'a Shape, present: Vec<Object<'a>>, wanted: Vec<Wanted>) {
        let first_removed = self.removed.len();
        let mut slots = vec![Slot::Free; wanted.len()];
        let moved = self.match_by_slot(shape, present, &wanted, &mut slots);
        let rank = |index: usize| [index as i64, 0, 0, 0];
        let mut ranks = HashMap::default();
        let mut objects = Vec::new();
        for (index, (own, slot)) in wanted.into_iter().zip(slots).enumerate() {
            match slot {
                Slot::Free => objects.push((rank(index), own)),
                Slot::Filled(id) => {
                    ranks.insert(id, rank(index));
                }
                Slot::Emptied => {}
            }
        }
        let left = self.removed[first_removed..].iter().map(|object| object.world_transform().pos.xz());
        self.places.extend(left.chain(moved).map(|at| (at, PIECE_RADIUS)));
        self.places.extend(objects.iter().map(|(_, own)| (own.at, own.radius)));
        self.count(&shape.uid, objects.len());
        self.added.push(Additions { shape, objects, ranks: Some(ranks) });
    }

    /// Matches the objects that an area has in some region with those that it wants there.
    pub fn match_part(&mut self, shape: &'a Shape, mut present: Vec<Object<'a>>, wanted: Vec<Wanted>) {
        let mut slots = vec![Slot::Free; wanted.len()];
        if !present.is_empty() {
            // Most are just as they should be, which their rows tell without a look at their text.
            let by_place: HashMap<_, _> = wanted
                .iter()
                .enumerate()
                .map(|(index, own)| ((own.zone, rank_by_place(own.transform.pos)), index))
                .collect();
            present.retain(|object| {
                let index = by_place.get(&(object.zone().id(), rank_by_place(object.transform().pos)));
                let alike =
                    index.filter(|index| slots[**index] == Slot::Free && is_alike(object, &wanted[**index], shape));
                if let Some(&index) = alike {
                    slots[index] = Slot::Filled(object.id());
                }
                alike.is_none()
            });
            self.match_by_slot(shape, present, &wanted, &mut slots);
        }
        let lacking = wanted.into_iter().zip(slots).filter(|(_, slot)| *slot == Slot::Free);
        let objects: Vec<_> = lacking.map(|(own, _)| (rank_by_place(own.transform.pos), own)).collect();
        self.count(&shape.uid, objects.len());
        self.added.push(Additions { shape, objects, ranks: None });
    }

    /// Decides what becomes of each object, and gives the places that those which change have had and get. `slots` has an
    /// entry for each wanted object.
    fn match_by_slot(
        &mut self,
        shape: &Shape,
        present: Vec<Object<'a>>,
        wanted: &[Wanted],
        slots: &mut [Slot],
    ) -> Vec<DVec2> {
        if present.is_empty() {
            return Vec::new();
        }
        let by_slot: HashMap<_, _> = wanted.iter().enumerate().map(|(index, own)| (&own.slot[..], index)).collect();
        let mut edited = Vec::new();
        let mut moved = Vec::new();
        for object in present {
            let tag = object.generated_tag();
            let index = tag.as_ref().and_then(|tag| by_slot.get(&tag.slot[..]).copied());
            let free = index.filter(|index| slots[*index] == Slot::Free);
            if let (Some(index), Some(tag)) = (free, &tag)
                && is_alike(&object, &wanted[index], shape)
                && tag.stamp == wanted[index].stamp()
            {
                slots[index] = Slot::Filled(object.id());
                continue;
            }
            self.count(&shape.uid, 1);
            match free.filter(|index| can_become(&object, &wanted[*index])) {
                _ if !is_as_made(&self.level.project, &object) => edited.push((object, index)),
                Some(index) => {
                    let own = &wanted[index];
                    let mut properties = properties_of(own, shape);
                    if object.layer().is_some() && shape.layer.is_none() {
                        properties.push(removal(LAYER));
                    }
                    self.changed.push((
                        object.id(),
                        Change { properties, ..Change::between(object.transform(), own.transform) },
                    ));
                    moved.extend([object.world_transform().pos.xz(), own.at]);
                    slots[index] = Slot::Filled(object.id());
                }
                None => self.removed.push(object),
            }
        }
        for (object, index) in edited {
            // A copy that was made by hand leaves the slot to its original.
            let is_a_copy = index.is_some_and(|index| slots[index] != Slot::Free);
            self.keep(&shape.uid, &object, !is_a_copy);
            if let Some(index) = index
                && !is_a_copy
            {
                slots[index] = Slot::Emptied;
            }
        }
        moved
    }

    /// Drafts it all, and gives how many objects of each shape that concerns.
    pub fn write(
        self,
        planner: &mut Planner<'_>,
        templates: &Templates,
        like: Option<&Map>,
    ) -> Result<BTreeMap<Uid, usize>, EditError> {
        let has_instances = self.removed.iter().any(|object| object.uid().is_some());
        let removed = if has_instances { self.level.map.with_descendants(self.removed) } else { self.removed };
        planner.follows_prefabs = true;
        planner.is_settled = !has_instances;
        planner.draft.remove(&removed.iter().map(Object::id).collect::<Vec<_>>())?;
        planner.draft.change(self.changed)?;
        omit(&mut planner.draft, self.omitted)?;

        let map = planner.draft.map().clone();
        let mut insertions = Vec::new();
        let mut instances = Vec::new();
        for Additions { shape, mut objects, ranks } in self.added {
            objects.par_sort_unstable_by_key(|(rank, own)| (own.zone, *rank));
            for of_zone in objects.chunk_by(|left, right| left.1.zone == right.1.zone) {
                let Some(zone) = map.zone(of_zone[0].1.zone) else { continue };
                let listed = Listing::of(zone, shape, ranks.as_ref(), like);
                let new_object = |(_, own): &(Rank, Wanted)| new_object(own, shape, &map, templates);
                let made: Result<Vec<_>, _> = of_zone.par_iter().with_min_len(512).map(new_object).collect();
                let mut made = made?.into_iter();
                for run in of_zone.chunk_by(|left, right| listed.anchor(left.0) == listed.anchor(right.0)) {
                    let Some(after) = listed.anchor(run[0].0) else { continue };
                    insertions
                        .push((listed.turn, Insertion { after, objects: made.by_ref().take(run.len()).collect() }));
                }
                instances.extend(
                    of_zone.iter().filter(|(_, own)| own.is_prefab).map(|(_, own)| instance_id(own, shape, &map)),
                );
            }
        }
        insertions.sort_by_key(|(turn, _)| *turn);
        planner.draft.insert(insertions.into_iter().map(|(_, insertion)| insertion).collect())?;
        let roots: Vec<_> = instances.iter().filter_map(|uid| Some(planner.draft.map().holder(uid)?.id())).collect();
        if !roots.is_empty() {
            update_instances(&mut planner.draft, roots, templates, &|zone, point| planner.survey.zone_at(zone, point))?;
        }
        Ok(self.counts)
    }
}

/// Whether an object has the zone, the type, the transform and the layer that are wanted.
fn is_alike(object: &Object<'_>, wanted: &Wanted, shape: &Shape) -> bool {
    object.zone().id() == wanted.zone
        && object.transform() == wanted.transform
        && *object.prefab().unwrap_or(object.type_name()) == wanted.name
        && object.layer() == shape.layer.as_ref()
}

/// Whether new values are all that it takes. An instance is placed afresh, and so is water, whose properties come and go.
fn can_become(object: &Object<'_>, wanted: &Wanted) -> bool {
    // A new object has no line for a value that is the default.
    let lines = |own: Transform| [own.pos == DVec3::ZERO, own.rotate == DVec3::ZERO, own.scale == DVec3::ONE];
    lines(object.transform()) == lines(wanted.transform)
        && object.zone().id() == wanted.zone
        && *object.type_name() == wanted.name
        && !wanted.is_prefab
        && wanted.properties.is_empty()
}

fn properties_of(wanted: &Wanted, shape: &Shape) -> Vec<(String, Option<Vec<String>>)> {
    let tag = GeneratedTag { shape: shape.uid.clone(), slot: wanted.slot.clone(), stamp: wanted.stamp() };
    let mut properties = vec![(GENERATED_BY.to_owned(), Some(tag.values()))];
    properties.extend(shape.layer.as_ref().map(|layer| single(LAYER, Some(layer))));
    properties.extend(wanted.properties.iter().map(|(name, values)| (name.clone(), Some(values.clone()))));
    properties
}

fn instance_id(wanted: &Wanted, shape: &Shape, map: &Map) -> Uid {
    unused_like(map, Uid::derived(&[&shape.uid.as_str().to_lowercase(), &wanted.slot]))
}

fn new_object(wanted: &Wanted, shape: &Shape, map: &Map, templates: &Templates) -> Result<(Name, Change), EditError> {
    let mut change = Change { properties: properties_of(wanted, shape), ..Change::to(wanted.transform) };
    if !wanted.is_prefab {
        return Ok((wanted.name.clone(), change));
    }
    let template = templates.get(&wanted.name)?;
    let origin = origin_property(template.origin, map.decimal_mark());
    change.properties.extend([
        single(UID, Some(instance_id(wanted, shape, map))),
        single(PREFAB, Some(&template.name)),
        origin,
    ]);
    Ok((Name::new(GROUP), change))
}
