//! Puts right what joining the text of related objects leaves wrong, so that no group is bent and no reference dangles.

use std::collections::{BTreeSet, HashMap};

use editor_edit::commands::edit_map;
use editor_edit::commands::prefab_links::owner_of;
use editor_edit::commands::prefab_links::values::unlinked;
use editor_edit::commands::relations::placing::{as_written, move_objects};
use editor_edit::commands::relations::references::listing;
use editor_edit::commands::relations::references::{PropertyChange, Rewrite, of_properties, rewritten, single};
use editor_edit::commands::relations::with_differing_vectors;
use editor_edit::commands::relations::{Frame, origin_of};
use editor_edit::wording::object_title;
use engine_base::space::Transform;
use engine_map::prelude::*;
use engine_map::syntax::relation::{PARENT, PREFAB_OVERRIDES, PREFAB_PIECE, PREFAB_REMOVED, is_named_group};
use engine_map::{Draft, EditError, Map, Object, ObjectId, Uid};

use super::conflict::{Conflict, MergeNote};
use super::fit::zone_under;
use super::object_versions::{ObjectVersions, Source};
use super::resolver::ConflictResolver;
use super::sides::{BASE, OURS, Sides, THEIRS, other_side};
use crate::compare::indexed_map::IndexedMap;
use crate::compare::subject::{Figure, Subject};

/// The properties that hold sets, to which both sides can add.
pub const SETS: [&str; 2] = [PREFAB_OVERRIDES, PREFAB_REMOVED];

/// An object that has relations in some version, and whose text was merged.
pub struct Related<'a> {
    pub versions: ObjectVersions<'a>,
    pub source: Source,
    /// Its index in the merged map. `None` if it was left out.
    pub index: Option<usize>,
}

struct Repair<'a> {
    sides: &'a Sides<'a>,
    resolver: &'a ConflictResolver<'a>,
    related: &'a [Related<'a>],
    /// Those that are in the merged map, each with its id there.
    kept: Vec<(ObjectId, &'a Related<'a>)>,
}

pub fn repair(
    mut map: Map,
    related: &[Related<'_>],
    sides: &Sides<'_>,
    resolver: &ConflictResolver<'_>,
) -> Result<Map, EditError> {
    if related.is_empty() {
        return Ok(map);
    }
    let indexed = IndexedMap::of(&map);
    let kept = related.iter().filter_map(|object| Some((indexed.object(object.index?).id(), object))).collect();
    let repair = Repair { sides, resolver, related, kept };

    edit_map(&mut map, |draft| {
        repair.join_sets(draft)?;
        repair.break_cycles(draft)?;
        repair.remove_emptied_groups(draft)?;
        repair.mend_references(draft)?;
        repair.restore_links(draft)?;
        repair.unlink_strays(draft)?;
        repair.place_members(draft)
    })?;
    Ok(map)
}

impl Repair<'_> {
    fn join_sets(&self, draft: &mut Draft<'_>) -> Result<(), EditError> {
        let mut changes = Vec::new();
        for (id, Related { versions, source, .. }) in &self.kept {
            if let (Source::Both { .. }, [Some(base), Some(ours), Some(theirs)]) = (source, versions.objects) {
                let joined = SETS.into_iter().filter_map(|name| joined_set(name, [base, ours, theirs]));
                changes.push((*id, of_properties(joined.collect())));
            }
        }
        draft.change(changes)
    }

    /// Where each side has put a group into the other's, gives all in the circle the parents that one side has.
    fn break_cycles(&self, draft: &mut Draft<'_>) -> Result<(), EditError> {
        let map = draft.map().clone();
        let is_in_circle =
            |map: &Map, group: &Object<'_>| map.written_parent(group).is_some() && map.parent_of(group).is_none();
        let mut winner = None;
        for (id, Related { versions, .. }) in &self.kept {
            let was_in_circle =
                |side: usize| versions.objects[side].is_some_and(|own| is_in_circle(self.sides.map(side), &own));
            if map.object(*id).is_some_and(|group| is_in_circle(&map, &group))
                && !was_in_circle(OURS)
                && !was_in_circle(THEIRS)
            {
                let side = *winner.get_or_insert_with(|| self.resolver.conflict_on(&Subject::Object(versions.key)));
                let parent = versions.memberships[side].map(|membership| membership.parent);
                draft.change([(*id, of_properties(vec![single(PARENT, parent)]))])?;
            }
        }
        Ok(())
    }

    /// Removes each group of which one side took some members and the other side the rest.
    fn remove_emptied_groups(&self, draft: &mut Draft<'_>) -> Result<(), EditError> {
        let memberships = self.related.iter().flat_map(|object| object.versions.memberships.iter().flatten());
        let parents: BTreeSet<_> = memberships.map(|membership| membership.parent).collect();
        loop {
            let map = draft.map().clone();
            let empty = parents.iter().filter(|uid| !map.relations().members.contains(uid));
            let groups = empty.filter_map(|uid| map.holder(uid)).filter(|group| {
                is_named_group(group.type_name()) && map.is_built_in(&self.sides.project, group.type_name())
            });
            let ids: Vec<_> = groups.map(|group| group.id()).collect();
            if ids.is_empty() {
                return Ok(());
            }
            draft.remove(&ids)?;
        }
    }

    /// Has references follow an object to the id that it ends up with, and removes those to one that is left out.
    fn mend_references(&self, draft: &mut Draft<'_>) -> Result<(), EditError> {
        let map = draft.map().clone();
        let mut successors: HashMap<&Uid, &Uid> = HashMap::new();
        for (id, Related { versions, .. }) in &self.kept {
            if let Some(new) = map.object(*id).and_then(|object| object.uid()) {
                successors.extend(versions.objects.iter().flatten().filter_map(|old| Some((old.uid()?, new))));
            }
        }

        let mut changes = Vec::new();
        for (id, Related { versions, .. }) in &self.kept {
            let Some(object) = map.object(*id) else { continue };
            let properties = rewritten(&object, |property, uid| {
                if map.relations().holders.contains(uid) || self.was_dead(versions, uid) {
                    Rewrite::Keep
                } else if let Some(&new) = successors.get(uid) {
                    Rewrite::Replace(new.clone())
                } else {
                    self.report_lost_reference(&object, property, versions);
                    Rewrite::Remove
                }
            });
            changes.push((*id, of_properties(properties)));
        }
        draft.change(changes)
    }

    /// Whether a reference led nowhere on a side that has it, so that it is not the merge's doing.
    fn was_dead(&self, versions: &ObjectVersions<'_>, uid: &Uid) -> bool {
        [OURS, THEIRS].into_iter().any(|side| {
            let relation = versions.objects[side].and_then(|object| object.relation());
            relation.is_some_and(|relation| relation.parent.as_ref() == Some(uid) || relation.references.contains(uid))
                && !self.sides.map(side).relations().holders.contains(uid)
        })
    }

    fn report_lost_reference(&self, object: &Object<'_>, property: &str, versions: &ObjectVersions<'_>) {
        let note = MergeNote::ReferenceRemoved { property: property.to_owned(), object: object_title(object) };
        // Usually this follows from a conflict that has been reported.
        if !self.resolver.has_conflicts()
            && let Some(zone) = versions.zones.into_iter().flatten().last()
        {
            let figure = Figure { at: object.world_transform(), model: None, half_width: 0.0 };
            let conflict =
                Conflict::new(Subject::Fit(zone, zone), note.to_string(), ["changed one end", "changed the other"]);
            self.resolver.report(conflict.shown_at(Some(figure)));
        } else {
            self.resolver.note(note);
        }
    }

    /// Where one side unlinked an instance but the other side's link won, links its pieces as that side has them.
    /// Otherwise the prefab would give the instance each of them a second time.
    fn restore_links(&self, draft: &mut Draft<'_>) -> Result<(), EditError> {
        let map = draft.map().clone();
        let mut changes = Vec::new();
        for (id, Related { versions, .. }) in &self.kept {
            let Some(object) = map.object(*id) else { continue };
            if object.relation().is_some_and(|relation| relation.is_piece) {
                continue;
            }
            for side in [OURS, THEIRS] {
                let Some(piece) = versions.objects[side] else { continue };
                let Some(owner) = owner_of(self.sides.map(side), &piece) else { continue };
                let link_in = |map: &Map| map.holder(owner.uid()?)?.prefab().cloned();
                let was_unlinked = link_in(self.sides.map(other_side(side))).is_none();
                if was_unlinked && link_in(&map).as_ref() == owner.prefab() {
                    let links = [PREFAB_PIECE, PREFAB_OVERRIDES].map(|name| (name.to_owned(), piece.property(name)));
                    changes.push((*id, of_properties(links.into())));
                }
            }
        }
        draft.change(changes)
    }

    /// Makes ordinary objects of the pieces that one side linked to an instance which the other took them out of.
    fn unlink_strays(&self, draft: &mut Draft<'_>) -> Result<(), EditError> {
        let map = draft.map().clone();
        let owner_id = |map: &Map, object: &Object<'_>| {
            let piece = object.relation().filter(|relation| relation.is_piece);
            piece.map(|_| owner_of(map, object).map(|owner| (owner.uid().cloned(), owner.prefab().cloned())))
        };
        let mut changes = Vec::new();
        for (id, Related { versions, .. }) in &self.kept {
            let Some(object) = map.object(*id) else { continue };
            let owner = owner_id(&map, &object);
            let is_as_on =
                |side: usize| versions.objects[side].is_some_and(|own| owner_id(self.sides.map(side), &own) == owner);
            if owner.is_some() && !is_as_on(OURS) && !is_as_on(THEIRS) {
                changes.push((*id, of_properties(unlinked(&object))));
            }
        }
        draft.change(changes)
    }

    /// Gives each member its merged place in its group, wherever that group has ended up.
    fn place_members(&self, draft: &mut Draft<'_>) -> Result<(), EditError> {
        let map = draft.map().clone();
        let order = self.sides.project.rotation_order;
        let mut members = Vec::new();
        for (id, related) in &self.kept {
            if let Some(object) = map.object(*id)
                && let ancestors = map.ancestors(&object)
                && let Some(&parent) = ancestors.first()
                && let Some(local) = parent.uid().and_then(|parent| self.merged_local(related, parent))
            {
                members.push((ancestors.len(), object, parent, local));
            }
        }
        members.sort_by_key(|(depth, ..)| *depth);

        let mut placed: HashMap<ObjectId, Transform> = HashMap::new();
        let mut moves = Vec::new();
        for (_, object, parent, local) in members {
            let pivot = placed.get(&parent.id()).copied().unwrap_or_else(|| parent.world_transform());
            let wanted = Frame::new(as_written(pivot), origin_of(&parent), order).place(local);
            if let Some(new) = with_differing_vectors(object.world_transform(), wanted, order) {
                placed.insert(object.id(), new);
                moves.push((object, new));
            }
        }
        move_objects(draft, &map, &moves, &|zone, point| zone_under(&map, zone, point))
    }

    /// A member's transform in the group that it ends up in. `None` if a side on which it was not there has placed it.
    fn merged_local(&self, Related { versions, source, .. }: &Related<'_>, parent: &Uid) -> Option<Transform> {
        let within = versions.memberships.map(|membership| membership.filter(|membership| membership.parent == parent));
        let placed_by = match *source {
            Source::Side(side) => return Some(within[side]?.local),
            Source::Both { placed_by } => placed_by,
        };
        let [Some(base), Some(ours), Some(theirs)] = within else {
            let side = [placed_by, other_side(placed_by)].into_iter().find(|side| within[*side].is_some())?;
            let is_placed_outside = within[other_side(side)].is_none() && versions.is_transformed_by(other_side(side));
            return if is_placed_outside { None } else { Some(within[side]?.local) };
        };

        let [pos, rotate, scale] = [0, 1, 2].map(|vector| {
            // Each state is named after the first version that has it.
            let our_state = if ours.kept_vectors(&base)[vector] { BASE } else { OURS };
            let their_state = match [base, ours].map(|other| theirs.kept_vectors(&other)[vector]) {
                [true, _] => BASE,
                [_, true] => our_state,
                [false, false] => THEIRS,
            };
            let side = self.resolver.choose(&Subject::Object(versions.key), [BASE, our_state, their_state]);
            if side == OURS { ours.local } else { theirs.local }
        });
        Some(Transform { pos: pos.pos, rotate: rotate.rotate, scale: scale.scale })
    }
}

/// The values of a set that both sides have changed: those that both kept, and those that either added.
fn joined_set(name: &str, objects: [Object<'_>; 3]) -> Option<PropertyChange> {
    let [base, ours, theirs] = objects.map(|object| object.property(name).unwrap_or_default());
    if ours == base || theirs == base || ours == theirs {
        return None;
    }
    let kept = ours.iter().filter(|value| theirs.contains(value) || !base.contains(value));
    let added = theirs.iter().filter(|value| !ours.contains(value) && !base.contains(value));
    Some(listing(name, kept.chain(added).cloned().collect()))
}
