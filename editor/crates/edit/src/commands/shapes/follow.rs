//! Has the shapes follow an edit, as a part of its plan.

use std::collections::BTreeSet;
use std::sync::Arc;

use engine_base::path_spelling::folded_path;
use engine_base::progress::check_cancelled;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{EditError, Map, PageChanges, Zone};

use super::declarations::undeclare_lost_types;
use super::drafting::keep_shapes_of_removed_zones;
use super::regeneration::{Regeneration, Run, step};
use super::stack::Stack;
use super::{advice, overrides};
use crate::commands::edit::{Intention, Outcome, Planner, Precision};
use crate::commands::swap::Swap;
use crate::commands::warning::Warning;

#[derive(Debug, thiserror::Error)]
#[error("the shapes nearby could not follow this edit, and may be out of date: {0}")]
struct NotFollowed(EditError);

/// Whether a map has shapes, or anything that one has left in its ground. This looks at no object.
pub fn has_shapes(map: &Map) -> bool {
    map.zones().iter().any(|zone| zone_has_shapes(zone))
}

/// [`has_shapes`] for one zone.
pub fn zone_has_shapes(zone: &Zone) -> bool {
    zone.has_shape_types() || zone.terrain().is_some_and(|terrain| terrain.has_underlay())
}

/// The plain paths of the images that a level's shapes read or write.
pub fn images_under_shapes(level: &Level) -> BTreeSet<String> {
    let stack = Stack::of(level);
    let shapes: Vec<_> = (0..stack.entries.len()).filter(|index| !stack.entries[*index].is_sea()).collect();
    let zones = stack.sites.iter().flat_map(|site| &site.zones).filter_map(|own| {
        let terrain = own.placed.zone.terrain()?;
        (terrain.has_underlay() || shapes.iter().any(|index| stack.may_reach(*index, own.placed.footprint)))
            .then_some(terrain)
    });
    zones.flat_map(|terrain| terrain.images()).map(folded_path).collect()
}

/// Finishes a plan, and has the shapes follow it.
pub(in crate::commands) fn finish(planner: Planner<'_>) -> Result<(Swap, Outcome), EditError> {
    let before = planner.level;
    let precision = planner.precision;
    let (swap, mut outcome) = planner.finish()?;
    Ok((follow(before, swap, &mut outcome, precision)?, outcome))
}

/// A swap that was drafted without a planner, with all that follows from it for the level's shapes.
pub fn followed(level: &Level, swap: Swap) -> Result<Swap, EditError> {
    follow(level, swap, &mut Outcome::default(), Precision::Exact)
}

fn follow(before: &Level, swap: Swap, outcome: &mut Outcome, precision: Precision) -> Result<Swap, EditError> {
    let is_remake = outcome.intention == Intention::Remake;
    let may_concern_shapes =
        || has_shapes(&before.map) || swap.zones().iter().any(|zone| may_concern_shapes(zone, before));
    if !is_remake && (outcome.intention == Intention::Finished || swap.is_empty() || !may_concern_shapes()) {
        return Ok(swap);
    }
    let mut level = before.clone();
    swap.clone().apply(&mut level);
    step(&mut level, precision, outcome, |planner| {
        planner.follows_prefabs = true;
        keep_shapes_of_removed_zones(planner, before)
    })?;
    if outcome.intention == Intention::ByHand {
        step(&mut level, precision, outcome, |planner| {
            planner.follows_prefabs = true;
            overrides::record(&mut planner.draft, before, planner.level)
        })?;
    }

    let old = Stack::of(before);
    let mut run = Run::new(
        Regeneration { since: Some(before), ..Regeneration::default() },
        &level,
        Some(&old),
        precision,
        is_remake,
    );
    advice::refuse_new_faults(&old, &run.stack, &run.changed)?;
    let is_optional = !is_remake && run.changed.is_empty() && level.images.is_same(&before.images);
    let mut finished = level.clone();
    match run.carry_out(&mut finished, outcome) {
        Ok(_) => {
            step(&mut finished, precision, outcome, |planner| undeclare_lost_types(planner, &level.map))?;
            level = finished;
        }
        // Ground that cannot be read must not stop the placing of a lamp.
        Err(error) if is_optional && check_cancelled().is_ok() => {
            outcome.warnings.push(Warning::new(NotFollowed(error)))
        }
        Err(error) => return Err(error),
    }
    if precision == Precision::Exact {
        advice::give(&old, &run.stack, &level, &run.changed, outcome);
    }
    Ok(Swap::between(before, &level))
}

/// Whether the new state of a zone has a shape, or a generated object that it did not have.
fn may_concern_shapes(zone: &Arc<Zone>, before: &Level) -> bool {
    let old_pages = before.map.pages_of(Some(zone.id()));
    let mut new_pages = PageChanges::between(old_pages, zone.pages()).added.into_iter().map(|page| &zone.pages()[page]);
    zone.has_shape_types() || new_pages.any(|page| page.content.rows.iter().any(|row| row.is_tagged))
}
