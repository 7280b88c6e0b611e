//! Copies objects within the map.

use engine_level::prelude::*;
use engine_map::{EditError, Object, ObjectId};

use super::copies::{PlacedCopy, add_own_copies};
use super::targets::{FEW_OBJECTS, activity, describe, existing, without_terrains};
use crate::commands::edit::{Edit, Planner};
use crate::commands::motion::Motion;

/// Copies objects, and applies a motion to the copies.
pub struct Duplicate<'a> {
    pub targets: &'a [ObjectId],
    pub motion: Motion,
}

impl Edit for Duplicate<'_> {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let map = &planner.level.map;
        let originals = map.outermost_among(without_terrains(existing(map, self.targets)?, "duplicated")?);
        let transforms = self.motion.transforms(&planner.survey, &originals)?;
        let copies: Vec<_> =
            originals.iter().zip(transforms).map(|(original, to)| PlacedCopy::of(*original, to)).collect();
        let added = add_own_copies(planner, &copies, copies.len())?;
        planner.outcome.pairs = originals.iter().map(Object::id).zip(added.iter().copied()).collect();
        planner.outcome.added = added;
        Ok(format!("Duplicate {}", describe(map, self.targets)))
    }

    fn is_slight(&self) -> bool {
        self.targets.len() <= FEW_OBJECTS
    }

    fn activity(&self) -> String {
        activity("Duplicating", self.targets.len())
    }
}
