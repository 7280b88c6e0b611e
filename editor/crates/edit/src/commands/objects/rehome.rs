//! Lists objects in the zones that they stand in.

use std::collections::BTreeMap;

use engine_level::prelude::*;
use engine_map::{EditError, ObjectId, ZoneId};
use glam::Vec3Swizzles;

use super::targets::{FEW_OBJECTS, activity, describe, existing};
use crate::commands::edit::{Edit, Planner};

/// Moves the text of each object to the zone under it. Nothing moves in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Rehome {
    pub targets: Vec<ObjectId>,
}

impl Edit for Rehome {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let map = &planner.level.map;
        let mut arrivals: BTreeMap<ZoneId, Vec<ObjectId>> = BTreeMap::new();
        for object in existing(map, &self.targets)? {
            let zone = planner.survey.zone_for(object.zone(), object.world_transform().pos.xz());
            arrivals.entry(zone.id()).or_default().push(object.id());
        }
        planner.draft.move_to_zones(&arrivals)?;
        Ok(format!("Move {} to another zone", describe(map, &self.targets)))
    }

    fn is_slight(&self) -> bool {
        self.targets.len() <= FEW_OBJECTS
    }

    fn activity(&self) -> String {
        activity("Moving", self.targets.len())
    }

    fn absorb(&mut self, next: &Self) -> bool {
        self.targets.extend(&next.targets);
        true
    }
}
