//! Carrying the members of a group along with it, and writing places in the world into a draft.

use std::collections::BTreeMap;

use engine_base::space::{RotationOrder, Transform};
use engine_level::prelude::*;
use engine_map::syntax::number::DecimalMark;
use engine_map::{Change, Draft, EditError, Locator, Map, Object, ObjectId, Zone, ZoneId};
use glam::{DVec3, Vec3Swizzles};

use super::frame::{Frame, origin_of, origin_property};
use crate::commands::rounding::to_six_decimals;

/// Says which zone an object of a zone belongs in at a point of the world.
pub type ZoneAt<'a> = &'a dyn Fn(ZoneId, DVec3) -> ZoneId;

/// Leaves every object in its zone, for where the zones' sizes are not known.
pub fn same_zone(zone: ZoneId, _: DVec3) -> ZoneId {
    zone
}

/// All that is in a group, each with its transform in the world once the group has this one.
pub fn carried<'a>(
    map: &'a Map,
    group: &Object<'a>,
    to: Transform,
    order: RotationOrder,
) -> Vec<(Object<'a>, Transform)> {
    let mut all = Vec::new();
    let mut waiting = vec![(*group, to)];
    while let Some((group, to)) = waiting.pop() {
        let members = map.members_of(&group);
        if members.is_empty() {
            continue;
        }
        let old = Frame::of(&group, order);
        let new = Frame::new(as_written(to), origin_of(&group), order);
        for member in members {
            let to = new.place(old.local(member.world_transform()));
            all.push((member, to));
            if member.uid().is_some() {
                waiting.push((member, to));
            }
        }
    }
    all
}

/// A transform as it reads back from a map. Members are placed by that, so that rounding does not add up between them.
pub fn as_written(transform: Transform) -> Transform {
    Transform { pos: transform.pos, rotate: to_six_decimals(transform.rotate), scale: to_six_decimals(transform.scale) }
}

/// A transform in the world as one of a zone's objects has it.
pub fn in_zone(zone: &Zone, in_world: Transform) -> Transform {
    Transform { pos: in_world.pos - zone.centre(), ..in_world }
}

/// The change that puts a group's pivot at a point of the world and leaves its frame, for the group to be in `zone`.
pub fn with_pivot(group: &Object<'_>, pivot: DVec3, zone: &Zone, order: RotationOrder, mark: DecimalMark) -> Change {
    let old = group.transform();
    let new = Transform { pos: to_six_decimals(pivot - zone.centre()), ..old };
    let origin = -Frame::of(group, order).local_point(zone.centre() + new.pos);
    Change { properties: vec![origin_property(origin, mark)], ..Change::between(old, new) }
}

/// Gives objects of `map`, which is a state of the draft, transforms in the world. Each joins the zone that it ends over.
pub fn move_objects(
    draft: &mut Draft<'_>,
    map: &Map,
    moves: &[(Object<'_>, Transform)],
    zone_at: ZoneAt<'_>,
) -> Result<(), EditError> {
    let mut changes = Vec::with_capacity(moves.len());
    let mut arrivals: BTreeMap<ZoneId, Vec<ObjectId>> = BTreeMap::new();
    for (object, to) in moves {
        let change = Change::between(object.transform(), in_zone(object.zone(), *to));
        refuse_damaged(map, object, &change)?;
        changes.push((object.id(), change));
        if to.pos.xz() != object.world_transform().pos.xz() {
            let zone = zone_at(object.zone().id(), to.pos);
            if zone != object.zone().id() {
                arrivals.entry(zone).or_default().push(object.id());
            }
        }
    }
    draft.change(changes)?;
    if arrivals.is_empty() { Ok(()) } else { draft.move_to_zones(&arrivals) }
}

/// Refuses to change a damaged vector. A drag counts from the old value, so it would overwrite the text with a guess.
pub fn refuse_damaged(map: &Map, object: &Object<'_>, change: &Change) -> Result<(), EditError> {
    for (name, numbers) in change.vectors() {
        if numbers != [None; 3] && object.has_damaged(name) {
            let line = Locator::new(map).place(&object.text_span(Some(name))).map_or(0, |place| place.line);
            let type_name = object.type_name();
            return Err(EditError::new(format!(
                "{name} of this {type_name} is damaged on line {line}: set its numbers first"
            )));
        }
    }
    Ok(())
}
