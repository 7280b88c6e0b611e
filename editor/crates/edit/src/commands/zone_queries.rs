//! Questions about the zones of a map: what they declare, and how they belong together by location, links and portals.

use std::ops::Range;

use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Declaration;
use engine_map::{Map, Name, Object, ObjectId, Zone, ZoneId};
use engine_runtime::{destination, is_portal};

/// The indices of the zones that share a location with this one. The range is empty if it is not in the map.
pub fn location_range(map: &Map, zone: ZoneId) -> Range<usize> {
    map.location_of(zone).map(|location| location.zones()).unwrap_or_default()
}

/// The zones that share a location with this one, as far as they have a terrain.
pub fn zones_of_location(map: &Map, zone: ZoneId) -> Vec<ZoneId> {
    let zones = &map.zones()[location_range(map, zone)];
    zones.iter().filter(|zone| zone.terrain().is_some()).map(|zone| zone.id()).collect()
}

/// The objects of one type in the location of a zone.
pub fn of_type_in_location<'a>(map: &'a Map, zone: ZoneId, name: &Name) -> impl Iterator<Item = Object<'a>> {
    let users = map.zones()[location_range(map, zone)].iter().filter(move |zone| zone.object_types().contains(name));
    users.flat_map(|zone| zone.objects()).filter(move |object| object.type_name() == name)
}

/// Each link to a zone: the zone that it is from, and the side there.
pub fn incoming<'a>(map: &'a Map, zone: &'a Zone) -> impl Iterator<Item = (&'a Zone, Side)> {
    let sides = map.zones().iter().flat_map(|other| Side::ALL.map(|side| (&**other, side)));
    sides.filter(move |(other, side)| map.neighbor(other, *side).is_some_and(|beyond| beyond.id() == zone.id()))
}

/// Whether any side of a zone leads to a zone.
pub fn links_out(map: &Map, zone: &Zone) -> bool {
    Side::ALL.into_iter().any(|side| map.neighbor(zone, side).is_some())
}

/// The number of a zone, unless an earlier zone has it too. Links and portals lead to the first zone with a number.
pub fn own_number(map: &Map, zone: &Zone) -> Option<u32> {
    let number = zone.number()?;
    if map.zone_numbered(number)?.id() == zone.id() { Some(number) } else { None }
}

/// The portals that lead to the zone with this number.
pub fn portals_to(level: &Level, number: u32) -> Vec<ObjectId> {
    let mut portals = Vec::new();
    for zone in level.map.zones() {
        if zone.used_types().any(|name| is_portal(&level.project, name)) {
            let leading_there = zone.objects().filter(|object| destination(&level.project, *object) == Some(number));
            portals.extend(leading_there.map(|object| object.id()));
        }
    }
    portals
}

/// Whether the project lists a type, or the map declares it anywhere.
pub fn is_known_type(level: &Level, name: &Name) -> bool {
    level.project.object_type(name).is_some() || first_declaration(&level.map, name).is_some()
}

/// The model that a type has in the first location that declares it.
pub fn first_declaration<'a>(map: &'a Map, name: &Name) -> Option<&'a Declaration> {
    map.locations().all().iter().find_map(|location| location.declaration(name))
}

/// Whether a zone's ground is a model, which cannot be sculpted or painted.
pub fn is_modelled(map: &Map, zone: &Zone) -> bool {
    zone.terrain().is_some_and(|terrain| map.declaration(zone.id(), &terrain.type_name).is_some())
}

/// What objects are sorted by, to have them in the order of the file.
pub fn place_in_file(map: &Map, object: &Object<'_>) -> (Option<usize>, usize) {
    (map.zone_index(object.zone().id()), object.index())
}
