//! Places new objects of one type.

use std::collections::BTreeMap;

use engine_base::space::Transform;
use engine_map::{Change, Declaration, EditError, Name, ZoneId};
use glam::Vec3Swizzles;

use super::targets::FEW_OBJECTS;
use crate::commands::edit::{Edit, Planner};
use crate::commands::refusal::existing_zone;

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

    fn places_objects(&self) -> bool {
        true
    }
}

/// Several objects of one type, such as a run of walls. Each joins the zone that it stands in.
#[derive(Clone, Debug, PartialEq)]
pub struct NewObjects {
    /// The zone that the transforms count from.
    pub zone: ZoneId,
    pub model: Declaration,
    pub transforms: Vec<Transform>,
}

impl Edit for NewObjects {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        let home = existing_zone(&level.map, self.zone)?;
        let mut by_zone: BTreeMap<ZoneId, Vec<_>> = BTreeMap::new();
        for transform in &self.transforms {
            let zone = planner.survey.zone_for(home, (home.centre() + transform.pos).xz());
            let pos = transform.pos + (home.centre() - zone.centre());
            by_zone
                .entry(zone.id())
                .or_default()
                .push((self.model.name.clone(), Change::to(Transform { pos, ..*transform })));
        }
        planner.draft.offer_model(self.model.clone());
        for (zone, objects) in by_zone {
            planner.outcome.added.extend(planner.draft.add(zone, &objects)?);
        }
        Ok(format!("Place {} × {}", self.transforms.len(), level.project.current_name(&self.model.name)))
    }

    fn is_slight(&self) -> bool {
        self.transforms.len() <= FEW_OBJECTS
    }

    fn places_objects(&self) -> bool {
        true
    }
}
