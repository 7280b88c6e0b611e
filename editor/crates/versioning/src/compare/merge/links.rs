//! Where zone edges and portals lead. A number would mean another zone once that is renumbered, so a merge uses keys.

use std::sync::Arc;

use engine_base::space::Side;
use engine_level::prelude::*;
use engine_map::{Object, Zone};
use engine_runtime::{destination, is_portal};

use super::sides::{BASE, Sides};
use crate::compare::Key;

/// What `Neighbors` has for an edge with no link.
pub const NO_NEIGHBOR: i64 = -1;

/// Where an edge of a zone, or a portal, leads.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    To(Key),
    /// No zone has the number that is written.
    Nowhere(i64),
}

impl Link {
    fn new(sides: &Sides<'_>, side: usize, target: Option<&Arc<Zone>>, written: i64) -> Self {
        match target.and_then(|zone| sides.key_of_zone(side, zone)) {
            Some(zone) => Self::To(zone),
            None => Self::Nowhere(written),
        }
    }
}

/// Where an edge of one version's zone leads. `None` if the zone has no terrain.
pub fn of_edge(sides: &Sides<'_>, side: usize, zone: &Zone, edge: Side) -> Option<Link> {
    let written = zone.terrain()?.neighbors[edge as usize];
    Some(Link::new(sides, side, sides.map(side).neighbor(zone, edge), written))
}

/// Where one version's object leads, if it is a portal.
pub fn of_portal(sides: &Sides<'_>, side: usize, object: Object<'_>) -> Option<Link> {
    let number = destination(&sides.project, object)?;
    Some(Link::new(sides, side, sides.map(side).zone_numbered(number), number.into()))
}

/// Whether a side has made a portal lead to a zone, from outside it.
pub fn has_new_portal_to(sides: &Sides<'_>, side: usize, target: Key) -> bool {
    let map = &sides.indexed[side];
    let leads_there = |side: usize, object: Object<'_>| of_portal(sides, side, object) == Some(Link::To(target));
    let led_there = |index: usize| {
        sides.object(sides.objects.key(side, index))[BASE].is_some_and(|object| leads_there(BASE, object))
    };
    for (zone, key) in sides.zone_keys(side).enumerate() {
        if key != target
            && map.zone(zone).used_types().any(|name| is_portal(&sides.project, name))
            && map.objects_of(zone).any(|index| leads_there(side, map.object(index)) && !led_there(index))
        {
            return true;
        }
    }
    false
}
