//! Grows all the areas that a change can be felt in, one after another, each around what the others have placed.

use std::collections::BTreeMap;

use engine_base::prelude::*;
use engine_map::EditError;

use super::grower::{Grower, Taken, VERGE, spacing_of};
use super::rows;
use super::wanted::{Context, Occupant, Wanted};
use crate::commands::edit::Precision;
use crate::commands::geometry::clipped;
use crate::commands::shapes::region::{Region, TILE};
use crate::shape::Kind;
use crate::shape::catalogue as option;

/// With more candidates than this, a preview would take many frames, and shows only the outline.
const MOST_PREVIEWED: f64 = 40_000.0;

/// The objects that each area wants in a region, by its index in the stack.
pub struct Growth {
    pub region: Region,
    pub plants: Vec<(usize, Vec<Wanted>)>,
}

/// Grows the areas wherever a change in `changed` can be felt. `laid` has the rows that are known already.
pub fn grow(
    context: &Context<'_>,
    changed: &Region,
    mut laid: BTreeMap<usize, Vec<Occupant>>,
    precision: Precision,
) -> Result<Growth, EditError> {
    let stack = context.stack;
    let is_area =
        |index: &usize| stack.entries[*index].shape.kind == Kind::Area && stack.entries[*index].shape.faults.is_empty();
    let areas: Vec<_> = (0..stack.entries.len()).filter(is_area).collect();
    let number = |index: &usize, option| stack.entries[*index].shape.options.number(option);
    let widest = |areas: &[usize], option| areas.iter().map(|index| number(index, option)).fold(0.0, f64::max);
    if changed.is_empty() || areas.is_empty() {
        return Ok(Growth { region: changed.clone(), plants: Vec::new() });
    }
    // A change is felt as far as an area keeps from things, and then as far as the next keeps from that area's objects.
    let spacing = areas.iter().map(|index| spacing_of(context, &stack.entries[*index].shape)).fold(0.0, f64::max);
    let mut region = changed
        .grown(spacing.max(widest(&areas, &option::MARGIN) + VERGE) + if areas.len() > 1 { spacing } else { 0.0 });
    let with_neighbours = |region: &Region| if areas.len() > 1 { region.grown(spacing) } else { region.clone() };
    let mut counted: Vec<_> = areas
        .iter()
        .copied()
        .filter(|index| stack.entries[*index].shape.options.given_number(&option::COUNT).is_some())
        .collect();
    let mut known = with_neighbours(&region);
    // An area that has a count makes up anywhere for what it loses.
    while let Some(place) = counted.iter().position(|index| stack.may_reach_region(*index, &known)) {
        region.add(stack.extent(counted.swap_remove(place)).bounds.grown(spacing));
        known = with_neighbours(&region);
    }
    let areas: Vec<_> = areas.into_iter().filter(|index| stack.may_reach_region(*index, &known)).collect();
    let tiles = |index: usize| {
        known.tiles_in(clipped(stack.extent(index).bounds, context.sites[stack.entries[index].site].bounds))
    };
    let candidates: f64 = areas
        .iter()
        .map(|index| tiles(*index).len() as f64 * TILE * TILE * number(index, &option::DENSITY) / 100.0)
        .sum();
    if areas.is_empty() || (precision == Precision::Preview && candidates > MOST_PREVIEWED) {
        return Ok(Growth { region, plants: Vec::new() });
    }

    let mut occupied: Vec<_> = context.sites.iter().map(|_| Taken::default()).collect();
    for (index, entry) in stack.entries.iter().enumerate() {
        if matches!(entry.shape.kind, Kind::Road | Kind::Line)
            && entry.shape.faults.is_empty()
            && stack.may_reach_region(index, &known)
        {
            let occupants = match laid.remove(&index) {
                Some(occupants) => occupants,
                None => {
                    let pieces = rows::lay(context, stack, index)?;
                    pieces
                        .iter()
                        .filter(|own| !entry.shape.omitted.contains(&own.slot))
                        .map(Wanted::as_occupant)
                        .collect()
                }
            };
            occupied[entry.site].by_rows.extend(occupants);
        }
    }
    let mut plants = Vec::new();
    for (place, &index) in areas.iter().enumerate() {
        let entry = &stack.entries[index];
        let grower = Grower::new(context, index, &known);
        let (free, mut wanted) = grower.grow(&tiles(index), &occupied[entry.site], place + 1 < areas.len())?;
        occupied[entry.site].by_earlier_areas.extend(free);
        wanted.retain(|own| region.contains(own.at) && !entry.shape.omitted.contains(&own.slot));
        plants.push((index, wanted));
    }
    Ok(Growth { region, plants })
}
