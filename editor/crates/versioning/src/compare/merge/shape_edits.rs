//! Merges the gaps that the two sides have made in one shape's objects, which cannot be merged as one property.

use std::collections::BTreeSet;

use editor_edit::commands::edit_map;
use editor_edit::commands::relations::references::of_properties;
use editor_edit::commands::relations::references::removal;
use editor_edit::commands::shapes::{omit_property, release};
use editor_edit::shape::{self, OMIT};
use engine_map::prelude::*;
use engine_map::syntax::generated::GENERATED_BY;
use engine_map::syntax::relation::is_named_shape;
use engine_map::{EditError, Map, Object, Uid};

use super::sides::{BASE, OURS, THEIRS, other_side};
use crate::compare::Version;

type Slots = BTreeSet<String>;

pub fn set_properties(
    map: &mut Map,
    uid: &Uid,
    properties: Vec<(String, Option<Vec<String>>)>,
) -> Result<(), EditError> {
    let shape = map.holder(uid).map(|shape| (shape.id(), of_properties(properties)));
    edit_map(map, |draft| draft.change(shape))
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
    edit_map(&mut versions[BASE].map, |draft| draft.change(changes))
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
        let as_ordinary = of_properties(vec![removal(GENERATED_BY)]);
        let changes: Vec<_> =
            versions[side].map.relations().generated.get(uid).map(|id| (id, as_ordinary.clone())).collect();
        edit_map(&mut versions[side].map, |draft| draft.change(changes))?;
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
