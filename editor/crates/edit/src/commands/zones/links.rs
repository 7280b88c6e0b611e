//! Sets and clears the links between zones.

use engine_base::space::{Footprint, Side};
use engine_level::prelude::*;
use engine_map::{Draft, EditError, Map, Zone, ZoneId};

use crate::commands::edit::Planner;
use crate::commands::refusal::existing_zone;
use crate::commands::zone_queries::{incoming, links_out, own_number};

/// Whether any link leads from a zone or to it. A backdrop has none.
pub fn has_links(map: &Map, zone: &Zone) -> bool {
    links_out(map, zone) || incoming(map, zone).next().is_some()
}

/// Links two zones both ways, and unlinks whatever either side led to before.
pub fn link(draft: &mut Draft<'_>, from: ZoneId, side: Side, to: ZoneId) -> Result<(), EditError> {
    let to_number = linkable_number(draft.map(), to)?;
    let from_number = linkable_number(draft.map(), from)?;
    unlink_unless_to(draft, from, side, to_number)?;
    unlink_unless_to(draft, to, side.opposite(), from_number)?;
    draft.set_link(from, side, Some(to_number))?;
    draft.set_link(to, side.opposite(), Some(from_number))
}

/// Clears the link on one side of a zone, and the link that answers it.
pub fn unlink(draft: &mut Draft<'_>, zone: ZoneId, side: Side) -> Result<(), EditError> {
    if let Some(other) = beyond(draft.map(), zone, side)
        && beyond(draft.map(), other, side.opposite()) == Some(zone)
    {
        draft.set_link(other, side.opposite(), None)?;
    }
    draft.set_link(zone, side, None)
}

/// Clears every link from a zone and to it.
pub fn unlink_all(planner: &mut Planner<'_>, zone: ZoneId) -> Result<(), EditError> {
    let map = &planner.level.map;
    for side in Side::ALL {
        unlink(&mut planner.draft, zone, side)?;
    }
    for (from, side) in incoming(map, existing_zone(map, zone)?) {
        planner.draft.set_link(from.id(), side, None)?;
    }
    Ok(())
}

/// Links each free side of a zone that has this footprint with a zone that touches it there.
/// `before` is the zone itself as it was before the edit, or the zone that it is a duplicate of.
pub fn link_touching(
    planner: &mut Planner<'_>,
    before: &Zone,
    zone: ZoneId,
    footprint: &Footprint,
) -> Result<(), EditError> {
    let survey = &planner.survey;
    for side in Side::ALL {
        let mut candidates = survey.touching(before, footprint, side);
        if before.id() != zone && survey.footprint(before).is_some_and(|original| footprint.touches(&original, side)) {
            candidates.insert(0, before);
        }
        let map = planner.draft.map();
        let can_link =
            |other: &ZoneId| is_free_for(map, zone, side, *other) && is_free_for(map, *other, side.opposite(), zone);
        if let Some(other) = candidates.into_iter().map(Zone::id).find(can_link) {
            link(&mut planner.draft, zone, side, other)?;
        }
    }
    Ok(())
}

/// Clears the links that no longer fit a zone that has moved, and links it with what it now touches. A backdrop stays
/// without links.
pub fn follow_move(planner: &mut Planner<'_>, zone: &Zone, now: &Footprint) -> Result<(), EditError> {
    let map = &planner.level.map;
    let survey = &planner.survey;
    let before = survey.footprint(zone);
    let has_parted_from = |other: &Zone, side: Side| {
        if other.id() == zone.id() {
            return false;
        }
        let Some(theirs) = survey.footprint(other) else { return false };
        let still_wraps = before.is_some_and(|before| before.wraps_to(&theirs, side)) && now.wraps_to(&theirs, side);
        !now.touches(&theirs, side) && !still_wraps
    };
    for side in Side::ALL {
        if map.neighbor(zone, side).is_some_and(|other| has_parted_from(other, side)) {
            planner.draft.set_link(zone.id(), side, None)?;
        }
    }
    for (other, their_side) in incoming(map, zone) {
        if has_parted_from(other, their_side.opposite()) {
            planner.draft.set_link(other.id(), their_side, None)?;
        }
    }
    if has_links(map, zone) {
        link_touching(planner, zone, zone.id(), now)?;
    }
    Ok(())
}

fn linkable_number(map: &Map, zone: ZoneId) -> Result<u32, EditError> {
    let number = map.zone(zone).and_then(|zone| own_number(map, zone));
    number.ok_or_else(|| EditError::new("a zone needs a number of its own before it can be linked"))
}

fn unlink_unless_to(draft: &mut Draft<'_>, zone: ZoneId, side: Side, number: u32) -> Result<(), EditError> {
    let linked = draft.map().zone(zone).and_then(|zone| zone.terrain()?.neighbor(side));
    if linked == Some(number) { Ok(()) } else { unlink(draft, zone, side) }
}

/// The zone that one side links to.
fn beyond(map: &Map, zone: ZoneId, side: Side) -> Option<ZoneId> {
    Some(map.neighbor(map.zone(zone)?, side)?.id())
}

/// Whether a side links to nothing, or to `partner` already.
fn is_free_for(map: &Map, zone: ZoneId, side: Side, partner: ZoneId) -> bool {
    map.zone(zone).is_some() && beyond(map, zone, side).is_none_or(|other| other == partner)
}
