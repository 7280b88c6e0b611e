//! Repeats the last duplicate, to lay a row.

use engine_level::prelude::*;
use engine_map::{EditError, Object, ObjectId};
use glam::{DQuat, DVec3};

use super::copies::{PlacedCopy, add_own_copies};
use super::targets::describe;
use crate::commands::edit::{Edit, Planner};
use crate::commands::rounding::tidy;
use crate::commands::survey::{STANDING, Survey};

/// A row of more objects than this is a slip of the keyboard.
const MOST_REPEATED: usize = 100_000;

/// Makes `count` more copies of the second of each pair, each a step further: the step from its first to its second.
pub struct Repeat<'a> {
    /// Each original with its copy.
    pub pairs: &'a [(ObjectId, ObjectId)],
    pub count: usize,
}

impl Edit for Repeat<'_> {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let copies = self.copies(&planner.survey)?;
        let added = add_own_copies(planner, &copies, self.pairs.len())?;
        // The next repeat carries on from the last two steps of the row.
        let width = self.pairs.len();
        let row: Vec<_> = self.pairs.iter().map(|(_, copy)| *copy).chain(added.iter().copied()).collect();
        let last_steps = &row[row.len().saturating_sub(2 * width)..];
        planner.outcome.pairs = last_steps.iter().copied().zip(last_steps[width..].iter().copied()).collect();
        planner.outcome.added = added;
        Ok(format!("Repeat {}", describe(&planner.level.map, &row[..width])))
    }
}

impl Repeat<'_> {
    /// All the new copies, listed step by step.
    fn copies<'a>(&self, survey: &Survey<'a>) -> Result<Vec<PlacedCopy<'a>>, EditError> {
        let map = &survey.level.map;
        let found = self.pairs.iter().map(|(first, second)| map.object(*first).zip(map.object(*second)));
        let Some(pairs) = found.collect::<Option<Vec<_>>>() else {
            return Err(EditError::new("the last duplicate is no longer in the map"));
        };
        if pairs.iter().all(|(first, second)| first.world_transform() == second.world_transform()) {
            return Err(EditError::new("there is no step to repeat: duplicate something, and move the copy"));
        }
        let objects_a_step: usize = pairs.iter().map(|(_, copy)| 1 + map.descendants_of(copy).len()).sum();
        if self.count.saturating_mul(objects_a_step) > MOST_REPEATED {
            return Err(EditError::new(format!("a row can hold up to {MOST_REPEATED} objects")));
        }
        let mut ranked = Vec::new();
        for (first, second) in pairs {
            ranked.extend(self.row(survey, first, second)?.into_iter().enumerate());
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        Ok(ranked.into_iter().map(|(_, copy)| copy).collect())
    }

    /// The new copies of one pair.
    fn row<'a>(
        &self,
        survey: &Survey<'a>,
        first: Object<'a>,
        second: Object<'a>,
    ) -> Result<Vec<PlacedCopy<'a>>, EditError> {
        let order = survey.level.project.rotation_order;
        let from = first.world_transform();
        let mut at = second.transform();
        let mut step = second.world_transform().pos - from.pos;
        // A turn about Y bends the row into an arc. A tilt would lift it off the ground, so that is not repeated.
        let turn = order.rotation(at.rotate) * order.rotation(from.rotate).inverse();
        let ahead = if (turn * DVec3::Y).abs_diff_eq(DVec3::Y, 1e-6) { turn * DVec3::Z } else { DVec3::Z };
        let yaw = ahead.x.atan2(ahead.z);
        // The row follows the ground if both are equally far above it, or if a standing object was copied level.
        let kept_clearance = match survey.clearance(&first)?.zip(survey.clearance(&second)?) {
            // A row within a group keeps to its own line.
            _ if survey.level.map.written_parent(&second).is_some() => None,
            Some((first, second)) if (first - second).abs() < 0.005 => Some(first),
            Some((first, _)) if step.y == 0.0 && first.abs() <= STANDING => Some(first),
            _ => None,
        };
        let mut copies = Vec::new();
        for _ in 0..self.count {
            step = DQuat::from_rotation_y(yaw) * step;
            at.pos += if yaw.abs() < 1e-9 { step } else { step.map(tidy) };
            at.rotate = order.turned(at.rotate, DVec3::Y, yaw);
            if let Some(clearance) = kept_clearance
                && let Some(ground) = survey.height(second.zone(), at.pos)?
            {
                at.pos.y = tidy(ground + clearance);
            }
            copies.push(PlacedCopy::of(second, at));
        }
        Ok(copies)
    }
}
