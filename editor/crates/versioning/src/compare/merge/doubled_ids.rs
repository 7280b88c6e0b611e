//! Tells apart two new objects to which the sides have given one id, as two scripts that name their ids can.

use editor_edit::commands::edit_map;
use editor_edit::commands::relations::ids::unused_like;
use editor_edit::commands::relations::references::redirected;
use engine_map::prelude::*;
use engine_map::{EditError, Map, Uid};

use super::conflict::MergeNote;
use super::resolver::ConflictResolver;
use super::sides::{BASE, OURS, Sides, THEIRS};
use crate::compare::subject::Key;

/// Their map with another id for each object whose id we have given to a different one. `None` if there is none such.
pub fn their_map_without(sides: &Sides<'_>, resolver: &ConflictResolver<'_>) -> Result<Option<Map>, EditError> {
    let [base, ours, theirs] = sides.maps();
    if !theirs.has_related_changes_since(base) || !ours.has_related_changes_since(base) {
        return Ok(None);
    }
    let key_of_holder =
        |side: usize, uid: &Uid| -> Option<Key> { sides.key_of_object(side, &sides.map(side).holder(uid)?) };
    let is_doubled = |uid: &&Uid| {
        ours.relations().holders.contains(uid)
            && !sides.map(BASE).relations().holders.contains(uid)
            && key_of_holder(OURS, uid) != key_of_holder(THEIRS, uid)
    };
    let mut doubled: Vec<_> = theirs.relations().holders.keys().filter(is_doubled).collect();
    if doubled.is_empty() {
        return Ok(None);
    }
    doubled.sort();

    let mut renamed = theirs.clone();
    for old in doubled {
        let map = renamed.clone();
        let relations = map.relations();
        let new = unused_like(ours, unused_like(&map, old.clone()));
        let users = relations.holders.get(old).chain(relations.members.get(old)).chain(relations.referrers.get(old));
        let changes = map.objects(users).into_iter().map(|user| (user.id(), redirected(&user, old, Some(&new))));
        edit_map(&mut renamed, |draft| draft.change(changes))?;
        resolver.note(MergeNote::IdChanged { old: old.clone(), new });
    }

    Ok(Some(renamed))
}
