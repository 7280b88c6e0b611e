//! Which shapes and objects differ between two states of a level.

use std::collections::BTreeSet;
use std::sync::Arc;

use engine_map::{Map, Object, Uid, changed_pages};
use foldhash::HashMap;
use glam::DVec3;

use super::stack::Stack;
use crate::commands::zone_layout::PlacedZone;
use crate::commands::zone_queries::is_modelled;

/// The ids of the shapes that only one of two stacks has, or whose text or place differs.
pub fn changed_shapes(old: &Stack, new: &Stack) -> BTreeSet<Uid> {
    fn states(stack: &Stack) -> HashMap<&Uid, Option<(&str, DVec3)>> {
        let state = |id| stack.level.map.object(id).map(|object| (object.text(), object.zone().centre()));
        stack.entries.iter().map(|entry| (&entry.shape.uid, state(entry.shape.id))).collect()
    }
    let [old, new] = [old, new].map(states);
    old.keys().chain(new.keys()).filter(|uid| old.get(*uid) != new.get(*uid)).map(|uid| (*uid).clone()).collect()
}

/// Whether so much has changed that all must be generated again: the project's types or ground, or where zones lie.
pub fn has_changed_throughout(old: &Stack, new: &Stack) -> bool {
    let [before, after] = [old, new].map(|stack| &stack.level);
    let is_placed_alike = |(old, new): (&PlacedZone, &PlacedZone)| {
        Arc::ptr_eq(&old.zone, &new.zone)
            || (old.zone.id() == new.zone.id()
                && (old.footprint, old.zone.centre()) == (new.footprint, new.zone.centre())
                && is_modelled(&before.map, &old.zone) == is_modelled(&after.map, &new.zone))
    };
    let has_same_sites = old.sites.len() == new.sites.len()
        && old.sites.iter().zip(&new.sites).all(|(old, new)| {
            let [old_zones, new_zones] = [old, new].map(|site| site.zones.iter().map(|own| &own.placed));
            old.zones.len() == new.zones.len() && old_zones.zip(new_zones).all(is_placed_alike)
        });
    let has_same_project = Arc::ptr_eq(&before.project, &after.project)
        || (before.project.types == after.project.types
            && before.project.ground == after.project.ground
            && before.project.rotation_order == after.project.rotation_order);
    !has_same_sites || !has_same_project || !after.prefabs.changes_from(&before.prefabs).is_empty()
}

/// The objects that two states of a map do not have alike, terrains apart: as the old state has them, and as the new does.
pub fn changed_objects<'a>(old: &'a Map, new: &'a Map) -> [Vec<Object<'a>>; 2] {
    let [old_pages, new_pages] = changed_pages(old.zones(), new.zones());
    let mut olds: HashMap<_, _> = old
        .objects(old_pages.iter().flat_map(|page| page.ids.iter().copied()))
        .into_iter()
        .map(|object| (object.id(), object))
        .collect();
    let mut news = Vec::new();
    for new in new.objects(new_pages.iter().flat_map(|page| page.ids.iter().copied())) {
        if olds.get(&new.id()).is_some_and(|old| old.zone().id() == new.zone().id() && old.text() == new.text()) {
            olds.remove(&new.id());
        } else if !new.is_terrain() {
            news.push(new);
        }
    }
    [olds.into_values().filter(|old| !old.is_terrain()).collect(), news]
}
