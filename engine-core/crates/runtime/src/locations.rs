//! The runtime names a location by its index in the map.

use std::sync::Arc;

use engine_level::prelude::*;
use engine_map::{Map, Zone, ZoneId};

/// The index of the location that a zone is in.
pub fn location_of(map: &Map, zone: ZoneId) -> Option<usize> {
    Some(map.locations().index_of_zone(map.zone_index(zone)?))
}

/// The zones of a location, or none if the map has no such location.
pub fn zones_of(map: &Map, location: usize) -> &[Arc<Zone>] {
    map.locations().all().get(location).map_or(&[], |location| &map.zones()[location.zones()])
}
