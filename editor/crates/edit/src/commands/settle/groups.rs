//! Keeps groups whole through an edit that has moved or removed a part of them.

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::relation::PARENT;
use engine_map::{Draft, EditError, Object, ObjectChange};

use crate::commands::relations::placing::{ZoneAt, as_written, move_objects, with_pivot};
use crate::commands::relations::references::{of_properties, single};
use crate::commands::relations::{Frame, origin_of};

/// Moves the members of each group that the edit has moved, and puts back those that it moved only with their zone.
pub fn carry_members(draft: &mut Draft<'_>, level: &Level, zone_at: ZoneAt<'_>) -> Result<(), EditError> {
    let base = &level.map;
    let order = level.project.rotation_order;
    let map = draft.map().clone();
    let mut starts = Vec::new();
    for ObjectChange { before, after } in map.related_changes_since(base) {
        let Some((before, after)) = before.zip(after) else { continue };
        if before.world_transform() == after.world_transform() && origin_of(&before) == origin_of(&after) {
            continue;
        }
        if !is_placed_by_edit(&before, &after)
            && let Some(outermost) = map.ancestors(&after).pop()
        {
            starts.push(outermost.id());
        } else if map.has_members(&after) {
            starts.push(after.id());
        }
    }
    let starts = map.outermost_among(map.objects(starts));
    let mut waiting: Vec<_> = starts.iter().map(|group| (*group, group.world_transform())).collect();
    let mut moves = Vec::new();
    while let Some((group, at)) = waiting.pop() {
        let new = Frame::new(as_written(at), origin_of(&group), order);
        let old = base.object(group.id()).map_or(new, |old| Frame::of(&old, order));
        for member in map.members_of(&group) {
            let to = match base.object(member.id()) {
                Some(before) if is_placed_by_edit(&before, &member) => member.world_transform(),
                Some(before) if old.is_same(&new) => before.world_transform(),
                Some(before) => new.place(old.local(before.world_transform())),
                None => member.world_transform(),
            };
            if to != member.world_transform() {
                moves.push((member, to));
            }
            if member.uid().is_some() {
                waiting.push((member, to));
            }
        }
    }
    move_objects(draft, &map, &moves, zone_at)
}

/// Whether the edit itself has said where an object goes.
fn is_placed_by_edit(before: &Object<'_>, after: &Object<'_>) -> bool {
    let [old_parent, new_parent] =
        [before, after].map(|object| object.relation().and_then(|relation| relation.parent.as_ref()));
    before.transform() != after.transform() || before.zone().id() != after.zone().id() || old_parent != new_parent
}

/// Lists anew each group that went with its zone while some of its members, in other zones, are still there.
pub fn keep_those_of_removed_zones(draft: &mut Draft<'_>, level: &Level) -> Result<(), EditError> {
    let base = &level.map;
    // A group that comes back may in turn be the last member of another.
    loop {
        let map = draft.map().clone();
        let mut has_kept_any = false;
        for ObjectChange { before, .. } in map.related_changes_since(base) {
            let Some(group) = before.filter(|group| map.zone(group.zone().id()).is_none()) else { continue };
            let Some(uid) = group.uid().filter(|uid| !draft.map().relations().holders.contains(uid)) else { continue };
            let Some(member) = map.relations().members.get(uid).find_map(|member| map.object(member)) else { continue };
            let zone = member.zone();
            if base.declaration(group.zone().id(), group.type_name()).is_some() {
                // An object with a model is gone with its zone, and its members go to whatever it was in.
                let parent = group.relation().and_then(|relation| relation.parent.as_ref());
                let members = map.relations().members.get(uid);
                draft.change(members.map(|member| (member, of_properties(vec![single(PARENT, parent)]))))?;
            } else {
                // Its pivot moves to a member, since there is no ground any more where it was.
                let pivot = member.world_transform().pos;
                let copy = with_pivot(&group, pivot, zone, level.project.rotation_order, map.decimal_mark());
                draft.add_copies(zone.id(), &[(group, copy)])?;
            }
            has_kept_any = true;
        }
        if !has_kept_any {
            return Ok(());
        }
    }
}

/// Removes each group whose last member the edit has removed or taken out.
pub fn remove_emptied(draft: &mut Draft<'_>, level: &Level) -> Result<(), EditError> {
    loop {
        let map = draft.map().clone();
        let mut emptied = Vec::new();
        for ObjectChange { before, .. } in map.related_changes_since(&level.map) {
            if let Some(parent) = before.and_then(|member| member.relation()?.parent.as_ref())
                && !map.relations().members.contains(parent)
                && let Some(group) = map.holder(parent)
                && level.is_group(&group)
            {
                emptied.push(group.id());
            }
        }
        if emptied.is_empty() {
            return Ok(());
        }
        draft.remove(&emptied)?;
    }
}
