//! Deletes objects.

use engine_level::prelude::*;
use engine_map::{EditError, Object, ObjectId};

use super::targets::{FEW_OBJECTS, activity, describe, existing};
use crate::commands::edit::{Edit, Planner};

/// Removes objects from the map, each with all that is in it.
pub struct Remove<'a> {
    pub targets: &'a [ObjectId],
}

impl Edit for Remove<'_> {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let map = &planner.level.map;
        let objects = map.with_descendants(existing(map, self.targets)?);
        planner.draft.remove(&objects.iter().map(Object::id).collect::<Vec<_>>())?;
        Ok(format!("Delete {}", describe(map, self.targets)))
    }

    fn is_slight(&self) -> bool {
        self.targets.len() <= FEW_OBJECTS
    }

    fn activity(&self) -> String {
        activity("Deleting", self.targets.len())
    }

    fn targets(&self) -> Vec<ObjectId> {
        self.targets.to_vec()
    }
}
