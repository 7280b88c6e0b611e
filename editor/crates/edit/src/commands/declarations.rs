//! Adds and removes the declarations of models in a map.

use engine_level::prelude::*;
use engine_map::{EditError, Name, ZoneId};

use super::edit::{Edit, Planner};
use crate::wording::counted;

/// Has a type declared in time wherever it is used.
#[derive(Clone, Debug, PartialEq)]
pub struct Declare(pub Name);

impl Edit for Declare {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        planner.draft.ensure_declared(self.0.clone());
        Ok(format!("Declare {}", self.0))
    }
}

/// Removes some of a zone's declarations.
#[derive(Clone, Debug, PartialEq)]
pub struct Undeclare {
    pub zone: ZoneId,
    /// Their indices among the zone's declarations.
    pub indices: Vec<usize>,
}

impl Edit for Undeclare {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        planner.draft.remove_declarations(self.zone, &self.indices)?;
        Ok(format!("Remove {}", counted(self.indices.len(), "declaration")))
    }

    fn counts_on_text(&self) -> bool {
        true
    }

    fn absorb(&mut self, next: &Self) -> bool {
        if self.zone != next.zone {
            return false;
        }
        self.indices.extend(&next.indices);
        true
    }
}
