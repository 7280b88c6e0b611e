//! Records what an edit has changed in instances as their overrides, so that it outlives later edits of their prefabs.

use std::collections::{BTreeMap, BTreeSet};

use engine_level::prelude::*;
use engine_map::project::Project;
use engine_map::syntax::properties::TRANSFORM;
use engine_map::syntax::relation::PARENT;
use engine_map::{Change, Draft, EditError, Map, Object, ObjectChange, ObjectId, Uid};

use super::instance::{Instance, Member};
use super::release::{OuterOverrides, Relinks, release};
use super::template::{Template, owner_of};
use super::templates::Templates;
use super::values::{Fields, Properties, TYPE, removed_property, unlinked};
use crate::commands::relations::differing_vectors;
use crate::commands::relations::references::of_properties;

/// Notes in a draft what it has done to the pieces of `base`: changed them, removed them or taken them out.
pub fn record(draft: &mut Draft<'_>, base: &Map, templates: &Templates) -> Result<(), EditError> {
    let touched = touched_instances(draft.map(), base);
    // The pieces that have left go first, or one that has gone into another instance would pass for a piece of that.
    let mut left = Vec::new();
    for (old, _) in &touched {
        let map = draft.map();
        let is_own = |owner: Object<'_>| owner.id() == old.root.id() && owner.prefab() == old.root.prefab();
        let has_left =
            |piece: &Object<'_>| map.object(piece.id()).is_some_and(|now| !owner_of(map, &now).is_some_and(is_own));
        left.extend(
            old.members.iter().filter(|member| member.key.is_some()).map(|member| member.object).filter(has_left),
        );
    }
    draft.change(as_changes(release(base, &left, templates, OuterOverrides::Keep)))?;

    let map = draft.map().clone();
    let mut relinks = Relinks::default();
    for (old, changed) in &touched {
        let Some(new) = Instance::of(&map, old.root.id()).filter(|new| new.root.prefab() == old.root.prefab()) else {
            continue;
        };
        let template = templates.of_instance(&old.root).ok();
        let mut removed = new.removed.clone();
        for before in &old.members {
            let Some(key) = &before.key else { continue };
            let Some(after) = new.index_of(key).map(|index| &new.members[index]) else {
                removed.push(key.clone());
                continue;
            };
            if changed.contains(&before.object.id()) {
                let overrides =
                    overrides_after([(old, before), (&new, after)], template.as_deref(), &templates.project);
                if overrides != Fields::overridden_in(&after.object) {
                    relinks.insert(after.object.id(), vec![overrides.as_overrides()]);
                }
            }
        }
        if new.removed != removed {
            relinks.insert(new.root.id(), vec![removed_property(&removed)]);
        }
    }
    draft.change(as_changes(relinks))
}

/// The instances of `base` in which a piece or a group has changed since, each with those objects.
fn touched_instances<'a>(map: &Map, base: &'a Map) -> Vec<(Instance<'a>, BTreeSet<ObjectId>)> {
    let mut touched: BTreeMap<ObjectId, BTreeSet<ObjectId>> = BTreeMap::new();
    for ObjectChange { before, .. } in map.related_changes_since(base) {
        if let Some(before) = before
            && (before.relation().is_some_and(|relation| relation.is_piece) || base.has_members(&before))
            && let Some(owner) = owner_of(base, &before)
        {
            touched.entry(owner.id()).or_default().insert(before.id());
        }
    }
    touched.into_iter().filter_map(|(owner, changed)| Some((Instance::of(base, owner)?, changed))).collect()
}

/// A piece's overrides after an edit. A field that the edit has given the prefab's value again is one no longer.
fn overrides_after<'a>(
    states: [(&Instance<'a>, &Member<'a>); 2],
    template: Option<&Template>,
    project: &Project,
) -> Fields {
    let [_, (instance, member)] = states;
    let mut overrides = Fields::overridden_in(&member.object);
    let changed = changed_fields(states, project);
    if changed.0.is_empty() {
        return overrides;
    }
    let piece = template.zip(member.key.as_ref()).and_then(|(template, key)| Some((template, template.piece(key)?)));
    let differences = piece.map(|(template, piece)| instance.differences(member, piece, template, project));
    for field in &changed.0 {
        if differences.as_ref().is_none_or(|differences| differences.has(field)) {
            overrides.add(field);
        } else {
            overrides.remove(field);
        }
    }
    overrides
}

fn changed_fields<'a>(states: [(&Instance<'a>, &Member<'a>); 2], project: &Project) -> Fields {
    let order = project.rotation_order;
    let [old_parent, new_parent] = states.map(|(instance, member)| instance.parent_object(member).id());
    let [old_local, new_local] = states.map(|(instance, member)| instance.local(member, order));
    let [old_type, new_type] = states.map(|(_, member)| project.current_name(member.object.type_name()));
    let [old, new] = states.map(|(instance, member)| Properties::of(&member.object, project, instance.root.layer()));
    let mut fields = Fields::default();
    for (name, differs) in TRANSFORM.into_iter().zip(differing_vectors(old_local, new_local, order)) {
        if differs || old_parent != new_parent {
            fields.add(name);
        }
    }
    if old_parent != new_parent {
        fields.add(PARENT);
    }
    if old_type != new_type {
        fields.add(TYPE);
    }
    for (name, _) in old.changes_to(&new) {
        fields.add(&name);
    }
    fields
}

/// The changes that leave each piece of an instance with those of its differences as overrides that `is_kept` allows.
/// The instance then does without just the pieces that it lacks and that `is_left_out` allows.
pub fn from_differences(
    instance: &Instance<'_>,
    template: &Template,
    project: &Project,
    is_kept: impl Fn(&Member<'_>, &str) -> bool,
    is_left_out: impl Fn(&Uid) -> bool,
) -> Vec<(ObjectId, Change)> {
    let mut relinks = Relinks::default();
    for member in &instance.members {
        let Some(piece) = member.key.as_ref().and_then(|key| template.piece(key)) else { continue };
        let mut overrides = instance.differences(member, piece, template, project);
        overrides.0.retain(|field| is_kept(member, field));
        if overrides != Fields::overridden_in(&member.object) {
            relinks.insert(member.object.id(), vec![overrides.as_overrides()]);
        }
    }
    let keys = template.pieces.iter().map(|piece| &piece.key);
    let removed: Vec<_> = keys.filter(|key| instance.index_of(key).is_none() && is_left_out(key)).cloned().collect();
    relinks.insert(instance.root.id(), vec![removed_property(&removed)]);
    as_changes(relinks)
}

/// The changes that make an override of every way in which an instance differs. A piece that the prefab no longer has
/// becomes an added object.
pub fn of_all_differences(instance: &Instance<'_>, template: &Template, project: &Project) -> Vec<(ObjectId, Change)> {
    let mut changes = from_differences(instance, template, project, |_, _| true, |_| true);
    let is_orphan = |member: &&Member<'_>| member.key.as_ref().is_some_and(|key| template.piece(key).is_none());
    let unlink = |member: &Member<'_>| (member.object.id(), of_properties(unlinked(&member.object)));
    changes.extend(instance.members.iter().filter(is_orphan).map(unlink));
    changes
}

pub fn as_changes(relinks: Relinks) -> Vec<(ObjectId, Change)> {
    relinks.into_iter().map(|(id, links)| (id, of_properties(links))).collect()
}
