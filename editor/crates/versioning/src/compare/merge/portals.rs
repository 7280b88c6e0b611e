//! Keeps each portal leading to the zone that it was meant to, whatever number that zone ends up with.

use engine_map::Object;
use engine_runtime::prelude::*;
use engine_runtime::{destination, is_portal};

use super::judge::{BASE, OURS, THEIRS};
use super::sides::Sides;
use super::zones::Link;
use crate::compare::Key;

/// Where an object leads in each version in which it is a portal.
pub fn links(sides: &Sides<'_>, objects: &[Option<Object<'_>>; 3]) -> [Option<Link>; 3] {
    [BASE, OURS, THEIRS].map(|side| link(sides, side, objects[side]?))
}

fn link(sides: &Sides<'_>, side: usize, object: Object<'_>) -> Option<Link> {
    let (map, number) = (sides.maps()[side], destination(&sides.project, object)?);
    let target = map.zone_numbered(number).and_then(|zone| map.zone_index(zone.id()));
    Some(target.map_or(Link::Nowhere(number.into()), |at| Link::To(sides.zones.key(side, at))))
}

/// Whether a side has made a portal lead to a zone, from outside it.
pub fn is_new_destination(sides: &Sides<'_>, side: usize, zone: Key) -> bool {
    let listing = &sides.listings[side];
    let has_portals = |at: &usize| listing.zone(*at).used_types().any(|name| is_portal(&sides.project, name));
    let others = (0..listing.map.zones().len()).filter(|at| sides.zones.key(side, *at) != zone);
    others.filter(has_portals).flat_map(|at| listing.objects_of(at)).any(|at| {
        link(sides, side, listing.object(at)) == Some(Link::To(zone))
            && links(sides, &sides.object(sides.objects.key(side, at)))[BASE] != Some(Link::To(zone))
    })
}
