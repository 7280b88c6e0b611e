//! Changes the order in which a zone lists its objects.

use engine_level::prelude::*;
use engine_map::{EditError, ObjectId};

use super::targets::{FEW_OBJECTS, activity, describe};
use crate::commands::edit::{Edit, Planner};

/// Lists objects straight after another.
pub struct Reorder<'a> {
    pub targets: &'a [ObjectId],
    pub after: ObjectId,
}

impl Edit for Reorder<'_> {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        planner.draft.reorder(self.targets, self.after)?;
        Ok(format!("Reorder {}", describe(&planner.level.map, self.targets)))
    }

    fn is_slight(&self) -> bool {
        self.targets.len() <= FEW_OBJECTS
    }

    fn activity(&self) -> String {
        activity("Moving", self.targets.len())
    }
}
