//! Keeps each location's environment on its first terrain, whichever zone that comes to be.

use std::sync::Arc;

use engine_level::prelude::*;
use engine_map::look::{Environment, Settings, environment_holder};
use engine_map::{Change, Draft, EditError, Map, Object, ObjectId, Zone};

use crate::commands::relations::references::of_properties;

/// A terrain that has become the first of a location takes the environment of the one that it was in. One that has
/// stopped being first, or is a new copy of one, loses its own.
pub fn follow_locations(draft: &mut Draft<'_>, before: &Map) -> Result<(), EditError> {
    let after = draft.map().clone();
    if has_same_locations(before, &after) {
        return Ok(());
    }
    let mut changes = Vec::new();
    for location in draft.intended_locations().all() {
        let terrains = after.zones()[location.zones()].iter().filter_map(|zone| zone.terrain_object());
        for (index, terrain) in terrains.enumerate() {
            let old_location = before.location_of(terrain.zone().id());
            let old_holder = old_location.and_then(|location| environment_holder(before, location));
            let was_first = old_holder.is_some_and(|holder| holder.id() == terrain.id());
            let is_first = index == 0;
            let is_new = old_location.is_none();
            if is_first && !was_first && old_holder.is_some() {
                changes.extend(environment_change(old_holder, &terrain));
            } else if !is_first && (was_first || is_new) {
                changes.extend(environment_change(None, &terrain));
            }
        }
    }
    if changes.is_empty() { Ok(()) } else { draft.change(changes) }
}

/// Whether the zones are grouped as they were. This is so after nearly every edit, and is quick to tell.
fn has_same_locations(before: &Map, after: &Map) -> bool {
    let is_alike = |(old, new): (&Arc<Zone>, &Arc<Zone>)| {
        Arc::ptr_eq(old, new) || (old.id() == new.id() && location_name(old) == location_name(new))
    };
    Arc::ptr_eq(before.locations(), after.locations())
        && before.zones().len() == after.zones().len()
        && before.zones().iter().zip(after.zones()).all(is_alike)
}

fn location_name(zone: &Zone) -> Option<&str> {
    zone.terrain()?.location.as_deref()
}

/// The change that gives a terrain the environment of another, or none at all. `None` if it has that already.
fn environment_change(from: Option<Object<'_>>, to: &Object<'_>) -> Option<(ObjectId, Change)> {
    let differing = Environment::ALL.iter().filter_map(|setting| {
        let wanted = from.and_then(|from| from.property(setting.property));
        (wanted != to.property(setting.property)).then(|| (setting.property.to_owned(), wanted))
    });
    let properties: Vec<_> = differing.collect();
    (!properties.is_empty()).then_some((to.id(), of_properties(properties)))
}
