//! What two sides have done to one shape that does not merge property by property: its gaps, and a new numbering of its points.

use std::collections::BTreeSet;

use editor_edit::commands::shapes::{omit_property, release};
use editor_edit::shape::{self, OMIT, Point, Shape};
use editor_edit::wording::object_name;
use engine_map::prelude::*;
use engine_map::syntax::generated::GENERATED_BY;
use engine_map::syntax::relation::is_named_shape;
use engine_map::{Change, Draft, EditError, Map, Object, Uid};

use super::conflict::Conflict;
use super::resolver::ConflictResolver;
use super::sides::{BASE, OURS, THEIRS, other_side};
use crate::compare::indexed_map::IndexedMap;
use crate::compare::{Key, Subject, Version};

type Slots = BTreeSet<String>;

pub fn edit(map: &mut Map, plan: impl FnOnce(&mut Draft<'_>) -> Result<(), EditError>) -> Result<(), EditError> {
    let mut draft = map.draft();
    plan(&mut draft)?;
    let (mut patch, _) = draft.finish()?;
    map.apply(&mut patch);
    Ok(())
}

fn set_properties(map: &mut Map, uid: &Uid, properties: Vec<(String, Option<Vec<String>>)>) -> Result<(), EditError> {
    let shape = map.holder(uid).map(|shape| (shape.id(), Change { properties, ..Change::default() }));
    edit(map, |draft| draft.change(shape))
}

/// For each shape of the base, the slots that it leaves empty in each version that has it.
fn omissions(versions: &[Version; 3]) -> Vec<(Uid, [Option<Slots>; 3])> {
    let slots = |version: &Version, uid: &Uid| Some(shape::omitted_by(&version.map.holder(uid)?));
    let zones = versions[BASE].map.zones().iter().filter(|zone| zone.has_shape_types());
    let uids = zones.flat_map(|zone| zone.objects_of_types(is_named_shape)).filter_map(|shape| shape.uid());
    uids.map(|uid| (uid.clone(), versions.each_ref().map(|version| slots(version, uid)))).collect()
}

/// Makes an ordinary object, in the base, of each generated one that both sides have moved, edited or deleted by hand. It then
/// merges or conflicts as any other, and does not come out twice.
pub fn release_contested(versions: &mut [Version; 3]) -> Result<(), EditError> {
    let map = versions[BASE].map.clone();
    let mut changes = Vec::new();
    for (uid, slots) in omissions(versions) {
        let members = || map.objects(map.relations().generated.get(&uid));
        match slots {
            [Some(base), Some(ours), Some(theirs)] => {
                let contested = &(&ours & &theirs) - &base;
                let is_contested =
                    |object: &&Object<'_>| object.generated_tag().is_some_and(|tag| contested.contains(&tag.slot));
                if !contested.is_empty() {
                    changes.extend(members().iter().filter(is_contested).map(|object| (object.id(), release(object))));
                }
            }
            [Some(base), Some(ours), None] if ours != base => follow_bake(versions, &uid, OURS)?,
            [Some(base), None, Some(theirs)] if theirs != base => follow_bake(versions, &uid, THEIRS)?,
            _ => {}
        }
    }
    edit(&mut versions[BASE].map, |draft| draft.change(changes))
}

/// Where one side has only worked on a shape's objects and the other has baked it, bakes the objects in the base and on that
/// side too. All three then have the same ones.
fn follow_bake(versions: &mut [Version; 3], uid: &Uid, side: usize) -> Result<(), EditError> {
    let [base, own] = [BASE, side].map(|side| {
        let properties = versions[side].map.holder(uid).into_iter().flat_map(|shape| shape.properties());
        Vec::from_iter(properties.filter(|own| !own.name.eq_ignore_ascii_case(OMIT)))
    });
    let map = &versions[BASE].map;
    let members = map.objects(map.relations().generated.get(uid));
    let sample = members.iter().step_by(members.len().div_ceil(16).max(1));
    let kept = sample.clone().filter(|object| has_baked(&versions[other_side(side)].map, object)).count();
    if base != own || 2 * kept <= sample.count() {
        return Ok(());
    }
    for side in [BASE, side] {
        let as_ordinary = Change { properties: vec![(GENERATED_BY.to_owned(), None)], ..Change::default() };
        let changes: Vec<_> =
            versions[side].map.relations().generated.get(uid).map(|id| (id, as_ordinary.clone())).collect();
        edit(&mut versions[side].map, |draft| draft.change(changes))?;
    }
    Ok(())
}

/// Whether a map that lacks an object's shape still has that object.
fn has_baked(map: &Map, object: &Object<'_>) -> bool {
    let place = |own: &Object<'_>| own.world_transform().pos.with_y(0.0);
    let mut alike = map.zones().iter().flat_map(|zone| zone.objects_of_types(|name| name == object.type_name()));
    alike.any(|own| place(&own) == place(object))
}

/// Merges the slots that each shape leaves empty as a set. A new gap is no reason to keep a shape that the other side has
/// removed or baked.
pub fn unite_omissions(versions: &mut [Version; 3]) -> Result<(), EditError> {
    for (uid, slots) in omissions(versions) {
        let (sides, wanted) = match slots {
            [Some(base), Some(ours), Some(theirs)] if ours != base && theirs != base && ours != theirs => {
                (OURS..=THEIRS, &(&(&ours | &theirs) - &base) | &(&ours & &theirs))
            }
            [Some(base), Some(only), None] | [Some(base), None, Some(only)] if only != base => (BASE..=BASE, only),
            _ => continue,
        };
        for side in sides {
            set_properties(&mut versions[side].map, &uid, vec![omit_property(&wanted)])?;
        }
    }
    Ok(())
}

/// Reports each shape that one side has reversed or split while the other changed its points or its gaps, which count from
/// those. Both sides then get the points of the one that is chosen.
pub fn choose_between_numberings(
    versions: &mut [Version; 3],
    resolver: &ConflictResolver<'_>,
) -> Result<(), EditError> {
    let shapes =
        versions.each_ref().map(|version| version.as_level().map(|level| shape::in_order(&level)).unwrap_or_default());
    for base in shapes[BASE].iter().filter(|shape| shape.kind.has_ends()) {
        let own = |side: usize| shapes[side].iter().find(|shape| shape.uid == base.uid);
        let [Some(ours), Some(theirs)] = [OURS, THEIRS].map(own) else { continue };
        let sides = [base, ours, theirs];
        let differs = |left: &Shape, right: &Shape| left.points != right.points || left.omitted != right.omitted;
        let split_off = |side: usize| {
            let is_new = |shape: &&Shape| shape.kind == base.kind && versions[BASE].map.holder(&shape.uid).is_none();
            let has_left = |point: &Point| {
                base.points.contains(point) && sides[side].points.iter().all(|own| own.rank != point.rank)
            };
            Vec::from_iter(
                shapes[side]
                    .iter()
                    .filter(is_new)
                    .filter(|shape| shape.points.iter().any(has_left))
                    .map(|shape| shape.id),
            )
        };
        let has_renumbered = |side: usize| {
            let has_other_rank =
                |point: &&Point| sides[side].points.iter().any(|own| own.is_at(point) && own.rank != point.rank);
            base.points.iter().filter(has_other_rank).count() > 1 || !split_off(side).is_empty()
        };
        if !(differs(base, ours)
            && differs(base, theirs)
            && differs(ours, theirs)
            && (has_renumbered(OURS) || has_renumbered(THEIRS)))
        {
            continue;
        }
        let map = &versions[BASE].map;
        let Some((object, index)) =
            map.object(base.id).and_then(|object| Some((object, IndexedMap::of(map).index_of(&object)?)))
        else {
            continue;
        };
        let told = [OURS, THEIRS].map(|side| {
            if has_renumbered(side) { "reversed or split it" } else { "changed its points, or one of its objects" }
        });
        let conflict =
            Conflict::new(Subject::Object(Key::Base(index)), format!("the points of {}", object_name(&object)), told);
        let chosen = resolver.report(Conflict { object: Some(ours.id), ..conflict });

        let other = other_side(chosen);
        let dropped = split_off(other);
        let numbered = |side: usize| {
            let properties = versions[side].map.holder(&base.uid).into_iter().flat_map(|shape| shape.properties());
            properties.filter(|own| Point::rank_in(&own.name).is_some() || own.name.eq_ignore_ascii_case(OMIT))
        };
        let wanted: Vec<_> = numbered(chosen).map(|own| (own.name, Some(own.values))).collect();
        let gone =
            numbered(other).filter(|own| wanted.iter().all(|(name, _)| *name != own.name)).map(|own| (own.name, None));
        let properties = gone.chain(wanted.iter().cloned()).collect();
        set_properties(&mut versions[other].map, &base.uid, properties)?;
        edit(&mut versions[other].map, |draft| draft.remove(&dropped))?;
    }
    Ok(())
}
