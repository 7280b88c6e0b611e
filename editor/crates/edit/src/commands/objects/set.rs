//! Sets the transforms and properties of objects.

use engine_level::prelude::*;
use engine_map::syntax::properties::{ROTATE, SCALE};
use engine_map::wire::{Wire, has_wire_name};
use engine_map::{Change, EditError, ObjectId};
use glam::DVec3;

use super::targets::{FEW_OBJECTS, activity, describe};
use crate::commands::edit::{Edit, Planner};

/// Changes only the values that it names. Objects stay in their zones.
pub struct Set<'a> {
    pub changes: &'a [(ObjectId, Change)],
}

/// A terrain with no model was turned or scaled, which its ground does not follow.
#[derive(Debug, thiserror::Error)]
#[error("{property} has no effect on the ground of {zone}, which has no model")]
struct IneffectiveTransform {
    property: &'static str,
    zone: String,
}

impl Edit for Set<'_> {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        planner.draft.change(self.changes.iter().cloned())?;
        warn_of_ineffective_transforms(planner);
        Ok(format!("{} {}", self.verb(), describe(&planner.level.map, &self.targets())))
    }

    fn is_slight(&self) -> bool {
        self.changes.len() <= FEW_OBJECTS
    }

    fn activity(&self) -> String {
        activity("Changing", self.changes.len())
    }

    fn targets(&self) -> Vec<ObjectId> {
        self.changes.iter().map(|(id, _)| *id).collect()
    }
}

impl Set<'_> {
    /// The start of the label, which the objects follow.
    fn verb(&self) -> String {
        let changes = || self.changes.iter().map(|(_, change)| change);
        let moves = changes().any(|change| change.pos != [None; 3]);
        let rotates = changes().any(|change| change.rotate != [None; 3]);
        let scales = changes().any(|change| change.scale != [None; 3]);
        match (rotates, scales) {
            (true, true) => "Edit".to_owned(),
            (true, false) => "Rotate".to_owned(),
            (false, true) => "Scale".to_owned(),
            (false, false) if moves => "Move".to_owned(),
            (false, false) => match changes().find_map(|change| change.properties.first()) {
                Some((name, Some(values))) if has_wire_name(name) && Wire::read(values).is_ok() => {
                    "Change a wire of".to_owned()
                }
                Some((name, Some(_))) => format!("Set {name} of"),
                Some((name, None)) => format!("Remove {name} from"),
                None => "Edit".to_owned(),
            },
        }
    }
}

/// Warns of each terrain with no model that the draft has turned or scaled.
pub fn warn_of_ineffective_transforms(planner: &mut Planner<'_>) {
    let before = &planner.level.map;
    let mut warnings = Vec::new();
    for (old_zone, new_zone) in before.zones().iter().zip(planner.draft.map().zones()) {
        let Some(old_terrain) = old_zone.terrain() else { continue };
        let Some(terrain) = new_zone.terrain() else { continue };
        let old = old_terrain.transform;
        let new = terrain.transform;
        let property = if new.scale != old.scale && new.scale != DVec3::ONE {
            SCALE
        } else if new.rotate != old.rotate && new.rotate != DVec3::ZERO {
            ROTATE
        } else {
            continue;
        };
        if before.declaration(old_zone.id(), &terrain.type_name).is_none() {
            warnings.push(IneffectiveTransform { property, zone: new_zone.title() });
        }
    }
    for warning in warnings {
        planner.warn(warning);
    }
}
