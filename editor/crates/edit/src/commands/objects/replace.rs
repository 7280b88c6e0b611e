//! Gives objects another type.

use engine_map::{Declaration, EditError, Name, Object, ObjectId};

use super::targets::{FEW_OBJECTS, activity, describe, existing, without_terrains};
use crate::commands::edit::{Edit, Planner};

/// Changes the type of objects, and keeps their values.
pub struct Replace<'a> {
    pub targets: &'a [ObjectId],
    pub type_name: &'a Name,
    /// The model to declare in a location that has none for the type.
    pub model: Option<&'a Declaration>,
}

impl Edit for Replace<'_> {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let map = &planner.level.map;
        let objects = without_terrains(existing(map, self.targets)?, "replaced")?;
        if let Some(model) = self.model {
            planner.draft.offer_model(model.clone());
        }
        let ids: Vec<_> = objects.iter().map(Object::id).collect();
        planner.draft.replace_type(&ids, self.type_name)?;
        Ok(format!("Replace {} with {}", describe(map, self.targets), self.type_name))
    }

    fn is_slight(&self) -> bool {
        self.targets.len() <= FEW_OBJECTS
    }

    fn activity(&self) -> String {
        activity("Replacing", self.targets.len())
    }

    fn targets(&self) -> Vec<ObjectId> {
        self.targets.to_vec()
    }
}
