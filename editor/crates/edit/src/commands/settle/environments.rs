//! Keeps each location's environment on its first terrain, whichever zone that comes to be.

use std::sync::Arc;

use engine_level::prelude::*;
use engine_map::look::{Environment, Settings, environment_holder};
use engine_map::{Change, Draft, EditError, Map, Object, Zone};

/// A terrain that has become the first of a location takes the environment of the one that it was in. One that has
/// stopped being first, or is a new copy of one, loses its own.
pub fn follow_locations(draft: &mut Draft<'_>, before: &Map) -> Result<(), EditError> {
    let after = draft.map().clone();
    let has_same_zones = || before.zones().iter().map(|zone| zone.id()).eq(after.zones().iter().map(|zone| zone.id()));
    let names_alike =
        |(old, new): (&Arc<Zone>, &Arc<Zone>)| Arc::ptr_eq(old, new) || location_name(old) == location_name(new);
    if Arc::ptr_eq(before.locations(), after.locations())
        && has_same_zones()
        && before.zones().iter().zip(after.zones()).all(names_alike)
    {
        return Ok(());
    }
    let mut changes = Vec::new();
    for location in draft.intended_locations().all() {
        let terrains = after.zones()[location.zones()].iter().filter_map(|zone| zone.terrain_object());
        for (index, terrain) in terrains.enumerate() {
            let old_location = before.location_of(terrain.zone().id());
            let old_holder = old_location.and_then(|location| environment_holder(before, location));
            let was_first = old_holder.is_some_and(|holder| holder.id() == terrain.id());
            let source = match old_holder {
                Some(holder) if index == 0 && !was_first => Some(holder),
                _ if index > 0 && (was_first || old_location.is_none()) => None,
                _ => continue,
            };
            changes.extend(copy_environment(source, &terrain).map(|change| (terrain.id(), change)));
        }
    }
    if changes.is_empty() { Ok(()) } else { draft.change(changes) }
}

fn location_name(zone: &Zone) -> Option<&str> {
    zone.terrain()?.location.as_deref()
}

/// The change that gives a terrain the environment of another, or none at all. `None` if it has that already.
fn copy_environment(from: Option<Object<'_>>, to: &Object<'_>) -> Option<Change> {
    let differing = Environment::ALL.iter().filter_map(|setting| {
        let wanted = from.and_then(|from| from.property(setting.property));
        (wanted != to.property(setting.property)).then(|| (setting.property.to_owned(), wanted))
    });
    let properties: Vec<_> = differing.collect();
    (!properties.is_empty()).then_some(Change { properties, ..Change::default() })
}
