//! Which of the loaded zones can be seen, and where they are seen again in a world that wraps around.

use std::collections::{BTreeMap, BTreeSet};

use engine_base::space::{Footprint, Side, with_corner_shifts};
use engine_level::prelude::*;
use engine_map::Map;
use glam::DVec2;

use super::object_actor::SpawnContext;
use super::zone_actors::ZoneActors;

/// A zone that is there again, so far away, because a link wraps around to it.
pub struct WrappedZone {
    /// The zone's index in the map.
    pub index: usize,
    pub shift: DVec2,
}

/// Works out what the world is like from each location that has a player in it, and gives the copies that each has. A
/// zone that is part of it for no player is hidden.
pub fn lay_out(
    zones: &mut BTreeMap<usize, ZoneActors>,
    context: &mut SpawnContext<'_>,
    homes: &BTreeSet<usize>,
) -> BTreeMap<usize, Vec<WrappedZone>> {
    let map = &context.level.map;
    let left_out: BTreeMap<_, _> = homes.iter().map(|home| (*home, zones_apart_from(*home, zones, map))).collect();
    for (index, zone) in &mut *zones {
        zone.set_hidden(context, left_out.values().all(|apart| apart.contains(index)));
    }
    let views = &mut context.world.views;
    views.locations.clear();
    if homes.len() > 1 {
        let located = zones.iter().map(|(index, zone)| (zone.scene.zone.id(), map.locations().index_of_zone(*index)));
        views.locations.extend(located);
    }
    let mut wrapped = BTreeMap::new();
    for (home, apart) in left_out {
        let foreign = apart.iter().map(|index| &zones[index]).filter(|zone| !zone.is_hidden());
        views.all.entry(home).or_default().foreign_zones = foreign.map(|zone| zone.scene.zone.id()).collect();
        wrapped.insert(home, wrapped_zones(zones, &apart, map));
    }
    wrapped
}

/// The zones that are not part of the world of a player in `home`. Those of another location are only part of it if a
/// link joins the two, and where no zone of the player's own location lies.
fn zones_apart_from(home: usize, zones: &BTreeMap<usize, ZoneActors>, map: &Map) -> BTreeSet<usize> {
    if map.locations().all().len() == 1 {
        return BTreeSet::new();
    }
    let joined = locations_joined_to(home, zones, map);
    let home_zones = zones.range(map.locations().all()[home].zones());
    let home_footprints: Vec<_> = home_zones.filter_map(|(_, zone)| zone.footprint()).collect();
    let is_in_the_way = |footprint: Footprint| home_footprints.iter().any(|own| own.overlaps(&footprint));
    let is_apart = |index: &usize| {
        let location = map.locations().index_of_zone(*index);
        location != home && (!joined.contains(&location) || zones[index].footprint().is_some_and(is_in_the_way))
    };
    zones.keys().copied().filter(is_apart).collect()
}

/// The locations that a link of a loaded zone joins to `home`, in either direction.
fn locations_joined_to(home: usize, zones: &BTreeMap<usize, ZoneActors>, map: &Map) -> BTreeSet<usize> {
    let mut joined = BTreeSet::new();
    for &index in zones.keys() {
        for side in Side::ALL {
            let neighbor = map.neighbor(&map.zones()[index], side);
            let Some(neighbor_index) = neighbor.and_then(|zone| map.zone_index(zone.id())) else { continue };
            let ends = [index, neighbor_index].map(|end| map.locations().index_of_zone(end));
            if ends.contains(&home) {
                joined.extend(ends);
            }
        }
    }
    joined
}

/// The copies by which a world that wraps around goes on past its edge, wherever no zone lies there.
fn wrapped_zones(zones: &BTreeMap<usize, ZoneActors>, apart: &BTreeSet<usize>, map: &Map) -> Vec<WrappedZone> {
    let shown: Vec<(usize, Footprint)> = zones
        .iter()
        .filter(|(index, _)| !apart.contains(index))
        .filter_map(|(index, zone)| Some((*index, zone.footprint()?)))
        .collect();
    let shift_across = |index: usize, own: &Footprint, side: Side| {
        let neighbor = map.neighbor(&zones[&index].scene.zone, side)?;
        let beyond = zones.get(&map.zone_index(neighbor.id())?)?.footprint()?;
        own.wraps_to(&beyond, side).then(|| -side.outward() * own.gap_to(&beyond, side))
    };
    let shifts = shown.iter().flat_map(|(index, own)| Side::ALL.map(|side| shift_across(*index, own, side))).flatten();

    let mut taken: Vec<_> = shown.iter().map(|(_, footprint)| *footprint).collect();
    let mut wrapped = Vec::new();
    for shift in with_corner_shifts(shifts) {
        for &(index, footprint) in &shown {
            let moved = footprint.moved(shift);
            if !taken.iter().any(|other| other.overlaps(&moved)) {
                taken.push(moved);
                wrapped.push(WrappedZone { index, shift });
            }
        }
    }
    wrapped
}
