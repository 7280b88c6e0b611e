//! Takes back the rounding that objects pick up as the shapes are lifted from under them and laid again.
//!
//! A **rider** is an ordinary object that stands on ground which shapes have changed. One that leans with the ground
//! comes back only to within rounding, which would count as an edit.

use engine_base::space::{RotationOrder, Transform};
use engine_map::{Change, Map, Object, ObjectId, changed_pages};
use foldhash::HashSet;

use crate::compare::indexed_map::IndexedMap;
use crate::compare::matching::Matching;

/// The most that rounding moves, turns or stretches a rider.
const ROUNDING: f64 = 0.006;

/// The objects that lifting has moved.
pub fn riders(finished: &Map, lifted: &Map) -> HashSet<ObjectId> {
    let [_, pages] = changed_pages(finished.zones(), lifted.zones());
    let objects = lifted.objects(pages.iter().flat_map(|page| page.ids.iter().copied()));
    let has_moved =
        |object: &&Object<'_>| finished.object(object.id()).is_some_and(|old| old.transform() != object.transform());
    objects.iter().filter(has_moved).map(Object::id).collect()
}

/// The changes that give the objects of a map just the transforms that they have in a `model`, where they differ only by
/// rounding. `is_rider` is given an object of the model and that of the map.
pub fn like(
    model: &Map,
    map: &Map,
    order: RotationOrder,
    is_rider: impl Fn(ObjectId, ObjectId) -> bool,
) -> Vec<(ObjectId, Change)> {
    let [old, new] = [model, map].map(IndexedMap::of);
    let is_near = |left: Transform, right: Transform| {
        [left.pos - right.pos, left.rotate - right.rotate, left.scale - right.scale]
            .iter()
            .all(|gap| gap.abs().max_element() < ROUNDING)
    };
    let mut changes = Vec::new();
    for [from, to] in Matching::of(&old, &new, order).objects.all() {
        let [wanted, own] = [old.object(from), new.object(to)];
        if wanted.transform() != own.transform()
            && is_near(wanted.transform(), own.transform())
            && is_rider(wanted.id(), own.id())
        {
            changes.push((own.id(), Change::between(own.transform(), wanted.transform())));
        }
    }
    changes
}
