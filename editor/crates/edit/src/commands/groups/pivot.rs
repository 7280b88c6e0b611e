//! Moves a group's pivot.

use engine_level::prelude::*;
use engine_map::{EditError, ObjectId};
use glam::{DVec3, Vec3Swizzles};

use crate::commands::edit::{Edit, Planner};
use crate::commands::objects::targets::existing_object;
use crate::commands::refusal::{check_heights, check_points, require};
use crate::commands::relations::placing::{refuse_damaged, with_pivot};
use crate::wording::object_name;

/// Puts the point that a group turns about, and stands on, somewhere in the world. Its members stay where they are.
#[derive(Clone, Debug, PartialEq)]
pub struct SetPivot {
    pub group: ObjectId,
    pub to: DVec3,
}

impl Edit for SetPivot {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        let group = existing_object(&level.map, self.group)?;
        require(level.is_group(&group), "only a group has a pivot that can be moved")?;
        check_points(&[self.to.xz()])?;
        check_heights([self.to.y])?;
        let change = with_pivot(&group, self.to, group.zone(), level.project.rotation_order, level.map.decimal_mark());
        refuse_damaged(&level.map, &group, &change)?;
        planner.draft.change([(self.group, change)])?;
        planner.draft.move_to_zone(&[self.group], planner.survey.zone_at(group.zone().id(), self.to))?;
        Ok(format!("Set the pivot of {}", object_name(&group)))
    }

    fn is_slight(&self) -> bool {
        true
    }

    fn targets(&self) -> Vec<ObjectId> {
        vec![self.group]
    }
}
