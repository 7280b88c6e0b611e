//! Takes groups apart.

use engine_level::prelude::*;
use engine_map::syntax::relation::PARENT;
use engine_map::{EditError, Object, ObjectId};

use crate::commands::edit::{Edit, Planner};
use crate::commands::objects::targets::{FEW_OBJECTS, describe, existing};
use crate::commands::refusal::require;
use crate::commands::relations::references::{of_properties, single};

/// Removes groups, and leaves their members where they are, in whatever the groups were in.
#[derive(Clone, Debug, PartialEq)]
pub struct Ungroup {
    pub targets: Vec<ObjectId>,
}

impl Edit for Ungroup {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        let map = &level.map;
        let mut groups = existing(map, &self.targets)?;
        groups.retain(|object| level.is_group(object) || map.has_members(object));
        require(!groups.is_empty(), "there is no group to take apart")?;
        let ids: foldhash::HashSet<_> = groups.iter().map(Object::id).collect();
        let mut changes = Vec::new();
        for group in &groups {
            let parent = map.ancestors(group).into_iter().find(|parent| !ids.contains(&parent.id()));
            let leave = of_properties(vec![single(PARENT, parent.and_then(|parent| parent.uid()))]);
            for member in map.members_of(group) {
                changes.push((member.id(), leave.clone()));
                if !ids.contains(&member.id()) {
                    planner.outcome.added.push(member.id());
                }
            }
        }
        planner.draft.change(changes)?;
        // An object with a model that holds others only lets go of them.
        let removed: Vec<_> = groups.iter().filter(|group| level.is_group(group)).map(Object::id).collect();
        planner.draft.remove(&removed)?;
        Ok(format!("Ungroup {}", describe(map, &self.targets)))
    }

    fn is_slight(&self) -> bool {
        self.targets.len() <= FEW_OBJECTS
    }

    fn targets(&self) -> Vec<ObjectId> {
        self.targets.clone()
    }
}
