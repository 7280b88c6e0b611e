//! Gives objects another type.

use engine_level::prelude::*;
use engine_map::{Change, Declaration, EditError, Name, Object, ObjectId};

use super::targets::{FEW_OBJECTS, activity, describe, existing, without_terrains};
use crate::commands::edit::{Edit, Planner};
use crate::commands::refusal::require;
use crate::palette::usual_scale;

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
        let mut objects = without_terrains(existing(map, self.targets)?, "replaced")?;
        objects.retain(|object| !planner.level.is_group(object));
        require(!objects.is_empty(), "a group cannot be replaced: open it, and replace what is in it")?;
        if let Some(model) = self.model {
            planner.draft.offer_model(model.clone());
        }
        let ids: Vec<_> = objects.iter().map(Object::id).collect();
        planner.draft.replace_type(&ids, self.type_name)?;
        // Kits come in different units, so an object keeps its size relative to its type's, and not its `Scale`.
        let rescaled = objects.iter().filter_map(|object| {
            let ratio = usual_scale(planner.level, self.type_name) / usual_scale(planner.level, object.type_name());
            let scale = (object.transform().scale * ratio).to_array().map(Some);
            (ratio != 1.0).then(|| (object.id(), Change { scale, ..Change::default() }))
        });
        let rescaled: Vec<_> = rescaled.collect();
        planner.draft.change(rescaled)?;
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
