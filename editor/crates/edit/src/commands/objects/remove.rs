//! Deletes objects.

use engine_map::{EditError, ObjectId};

use super::targets::{FEW_OBJECTS, activity, describe};
use crate::commands::edit::{Edit, Planner};

/// Removes objects from the map.
pub struct Remove<'a> {
    pub targets: &'a [ObjectId],
}

impl Edit for Remove<'_> {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        planner.draft.remove(self.targets)?;
        Ok(format!("Delete {}", describe(&planner.level.map, self.targets)))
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
