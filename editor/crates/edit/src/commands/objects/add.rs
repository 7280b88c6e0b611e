//! Places one new object.

use engine_map::{Change, Declaration, EditError, Name, ZoneId};

use crate::commands::edit::{Edit, Planner};

/// An object to add to a zone.
#[derive(Clone, Debug, PartialEq)]
pub struct NewObject {
    pub zone: ZoneId,
    pub type_name: Name,
    pub values: Change,
    /// The model to declare if the type is new to the location, where the project's is not wanted.
    pub model: Option<Declaration>,
}

impl Edit for NewObject {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        if let Some(model) = &self.model {
            planner.draft.offer_model(model.clone());
        }
        planner.outcome.added = planner.draft.add(self.zone, &[(self.type_name.clone(), self.values.clone())])?;
        Ok(format!("Place {}", planner.level.project.current_name(&self.type_name)))
    }

    fn is_slight(&self) -> bool {
        true
    }
}
