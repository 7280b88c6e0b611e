//! Moves objects into a group that exists, or out of all groups.

use engine_level::prelude::*;
use engine_map::syntax::relation::PARENT;
use engine_map::{EditError, ObjectId};

use super::group::require_room;
use super::identify::ensure_id;
use crate::commands::edit::{Edit, Planner};
use crate::commands::objects::targets::existing_object;
use crate::commands::objects::targets::{FEW_OBJECTS, describe, existing, without_terrains};
use crate::commands::refusal::require;
use crate::commands::relations::references::{of_properties, single};
use crate::wording::object_name;

/// Gives objects another parent. Nothing moves in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Regroup {
    pub targets: Vec<ObjectId>,
    pub parent: Option<ObjectId>,
}

impl Edit for Regroup {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let map = &planner.level.map;
        let objects = map.outermost_among(without_terrains(existing(map, &self.targets)?, "grouped")?);
        let what = describe(map, &self.targets);
        let (uid, label) = match self.parent {
            None => (None, format!("Take {what} out of its group")),
            Some(parent) => {
                let parent = existing_object(map, parent)?;
                require(!parent.is_terrain(), "a terrain cannot hold objects")?;
                let mut chain = map.ancestors(&parent);
                chain.push(parent);
                require(
                    chain.iter().all(|group| !self.targets.contains(&group.id())),
                    "a group cannot be put into itself",
                )?;
                require_room(map, &objects, chain.len())?;
                (Some(ensure_id(planner, &parent)?), format!("Put {what} into {}", object_name(&parent)))
            }
        };
        let change = of_properties(vec![single(PARENT, uid)]);
        planner.draft.change(objects.iter().map(|object| (object.id(), change.clone())))?;
        Ok(label)
    }

    fn is_slight(&self) -> bool {
        self.targets.len() <= FEW_OBJECTS
    }

    fn targets(&self) -> Vec<ObjectId> {
        self.targets.clone()
    }
}
