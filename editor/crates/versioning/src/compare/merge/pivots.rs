//! Carries a pivot that one side has set over to the other two maps.
//!
//! Setting a pivot rewrites a group's `Pos` and leaves its members where they are. Joined as text with the other side's
//! turn or move of that group, it would shift them. So the pivot is set in all three maps before they are matched.

use editor_edit::commands::edit_map;
use editor_edit::commands::relations::placing::in_zone;
use editor_edit::commands::relations::{Frame, origin_of};
use engine_base::space::{RotationOrder, Transform};
use engine_level::prelude::*;
use engine_map::syntax::relation::ORIGIN;
use engine_map::{Change, EditError, Map, Object};

use super::fit::zone_under;
use super::sides::{BASE, OURS, THEIRS, other_side};
use crate::compare::version::Version;

pub fn apply_to_all(versions: &mut [Version; 3], order: RotationOrder) -> Result<(), EditError> {
    let maps = versions.each_ref().map(|version| version.map.clone());
    for side in [OURS, THEIRS] {
        if !maps[side].has_related_changes_since(&maps[BASE]) {
            continue;
        }
        for uid in maps[side].relations().members.keys() {
            let groups = maps.each_ref().map(|map| map.holder(uid));
            let (Some(base), Some(set)) = (groups[BASE], groups[side]) else { continue };
            let has_other_pivot = |group: &Object<'_>| origin_of(group) != origin_of(&base);
            // Two different pivots are a conflict, which merging the text reports.
            if has_other_pivot(&set) && !groups[other_side(side)].is_some_and(|group| has_other_pivot(&group)) {
                for version in [BASE, other_side(side)] {
                    if let Some(group) = groups[version] {
                        set_pivot(&mut versions[version].map, &maps[version], &group, &set, order)?;
                    }
                }
            }
        }
    }
    Ok(())
}

/// Gives a group the pivot that `model` has within its frame. `before` is the state of `map` that the group is from.
fn set_pivot(
    map: &mut Map,
    before: &Map,
    group: &Object<'_>,
    model: &Object<'_>,
    order: RotationOrder,
) -> Result<(), EditError> {
    let frame = Frame::of(group, order);
    // Where the group is not moved, working the pivot out again could round it another way, which would read as a move.
    let is_unmoved = frame.is_same(&Frame::of(model, order));
    let pos = if is_unmoved { model.world_transform().pos } else { frame.place_point(-origin_of(model)) };
    let moved = in_zone(group.zone(), Transform { pos, ..group.world_transform() });
    let properties = vec![(ORIGIN.to_owned(), model.property(ORIGIN))];
    edit_map(map, |draft| {
        draft.change([(group.id(), Change { properties, ..Change::between(group.transform(), moved) })])?;
        draft.move_to_zone(&[group.id()], zone_under(before, group.zone().id(), pos))
    })
}
