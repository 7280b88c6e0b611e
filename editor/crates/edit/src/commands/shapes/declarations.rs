//! Takes back the declarations that shapes no longer need, which would otherwise be reported as unused.

use std::collections::BTreeSet;
use std::sync::Arc;

use engine_level::prelude::*;
use engine_map::{Declaration, EditError, Map, Name};

use crate::commands::edit::Planner;

/// Removes the declaration of each type whose last object in a location has gone since `before`, which has the same
/// zones. One that differs from the project's stays, since nothing could bring it back.
pub(super) fn undeclare_lost_types(planner: &mut Planner<'_>, before: &Map) -> Result<(), EditError> {
    let level = planner.level;
    for location in level.map.locations().all() {
        let zones = &level.map.zones()[location.zones()];
        let changed = before.zones()[location.zones()].iter().zip(zones).filter(|(old, new)| !Arc::ptr_eq(old, new));
        let mut lost: BTreeSet<&Name> =
            changed.flat_map(|(old, new)| old.object_types().difference(new.object_types())).collect();
        lost.retain(|name| !zones.iter().any(|zone| zone.used_types().any(|used| used == *name)));
        if lost.is_empty() {
            continue;
        }
        let can_go = |declared: &Declaration| {
            lost.contains(&declared.name)
                && level.project.object_type(&declared.name).is_some_and(|listed| listed.declaration == *declared)
        };
        for zone in zones {
            let going = zone.declarations().iter().enumerate().filter(|(_, declared)| can_go(declared));
            let indices: Vec<_> = going.map(|(index, _)| index).collect();
            if !indices.is_empty() {
                planner.draft.remove_declarations(zone.id(), &indices)?;
            }
        }
    }
    Ok(())
}
