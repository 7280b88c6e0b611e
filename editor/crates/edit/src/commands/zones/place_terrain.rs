//! Repairs a zone that has no terrain, or whose terrain has no position.

use engine_base::space::{Footprint, Side};
use engine_level::prelude::*;
use engine_level::terrain::DEFAULT_SIZE;
use engine_map::syntax::properties::SIZE;
use engine_map::{Change, EditError, Map, Zone};
use glam::{DVec3, Vec3Swizzles};

use crate::commands::edit::Planner;
use crate::commands::new_ground::numbers;
use crate::commands::zone_queries::{incoming, location_range};

/// Puts a zone's terrain where its links say that it lies, adding a flat one if it has none. With no links to go by,
/// it goes to the right of its location, or else at the origin.
pub fn place_terrain(planner: &mut Planner<'_>, zone: &Zone) -> Result<(), EditError> {
    let map = &planner.level.map;
    let mut own = planner.survey.footprint(zone).map(|footprint| footprint.moved(-zone.centre().xz()));
    let mut pos = DVec3::ZERO;
    if let Some((other, side)) = zone_to_adjoin(map, zone)
        && let Some(theirs) = planner.survey.footprint(other)
    {
        let own = own.get_or_insert(Footprint::centred(theirs.size()));
        pos = (theirs.middle_of(side) - own.middle_of(side.opposite())).extend(other.centre().y).xzy();
    }
    let mut change = Change { pos: pos.to_array().map(Some), ..Change::default() };
    if let Some(terrain) = zone.terrain() {
        return planner.draft.change([(terrain.id, change)]);
    }
    let size = own.unwrap_or(Footprint::centred(DEFAULT_SIZE)).size();
    change.properties.push((SIZE.to_owned(), Some(numbers(map, size.into()))));
    planner.draft.add_terrain(zone.id(), &change)?;
    for (other, side) in incoming(map, zone) {
        planner.draft.set_link(zone.id(), side.opposite(), other.number())?;
    }
    Ok(())
}

/// Another zone for this one to lie against, and the side of that other zone.
fn zone_to_adjoin<'a>(map: &'a Map, zone: &'a Zone) -> Option<(&'a Zone, Side)> {
    let outgoing = Side::ALL.into_iter().filter_map(|side| Some((&**map.neighbor(zone, side)?, side.opposite())));
    if let Some(linked) = incoming(map, zone).chain(outgoing).find(|(other, _)| other.id() != zone.id()) {
        return Some(linked);
    }
    let location = &map.zones()[location_range(map, zone.id())];
    let others = location.iter().filter(|other| other.id() != zone.id() && other.terrain().is_some());
    let rightmost = others.max_by(|left, right| left.centre().x.total_cmp(&right.centre().x))?;
    Some((rightmost, Side::Right))
}
