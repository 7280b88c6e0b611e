//! Decides which location each merged zone is in. A location is a stretch of the file, so this also orders the zones.

use std::collections::HashMap;

use engine_base::space::Side;
use engine_level::prelude::*;

use super::resolver::ConflictResolver;
use super::sides::{BASE, OURS, Sides, THEIRS};
use crate::compare::{Key, Subject};

/// A zone's place among the locations.
struct Placement {
    zone: Key,
    /// The index of its location.
    location: usize,
    /// Whether the merged order had it among the zones of another location.
    is_displaced: bool,
}

/// The zones of each location, in order. Each new zone is in the location that it was added to.
pub fn group_zones(sides: &Sides<'_>, resolver: &ConflictResolver<'_>, order: &[Key]) -> Vec<Vec<Key>> {
    // The zones that were not added to a location say where the locations begin.
    let mut location_of = HashMap::new();
    let mut listed_in = Vec::new();
    let mut location = 0;
    let mut previous = None;
    for &zone in order {
        if added_to_a_location(sides, zone).is_none() {
            if previous.is_some_and(|previous| are_in_different_locations(sides, resolver, previous, zone)) {
                location += 1;
            }
            previous = Some(zone);
            location_of.insert(zone, location);
        }
        listed_in.push(location);
    }

    let mut placements = Vec::new();
    for (&zone, listed_in) in order.iter().zip(listed_in) {
        let joined = location_joined_by(sides, zone, &location_of);
        let location = *location_of.entry(zone).or_insert(joined.unwrap_or(listed_in));
        placements.push(Placement { zone, location, is_displaced: location != listed_in });
    }
    placements.sort_by_key(|placement| (placement.location, placement.is_displaced));
    let locations = placements.chunk_by(|left, right| left.location == right.location);
    locations.map(|placements| placements.iter().map(|placement| placement.zone).collect()).collect()
}

/// The side that added a zone, and the zone's index there, unless it is old or starts a location.
fn added_to_a_location(sides: &Sides<'_>, zone: Key) -> Option<(usize, usize)> {
    let (side, index) = match zone {
        Key::Base(_) => return None,
        Key::Ours(index) => (OURS, index),
        Key::Theirs(index) => (THEIRS, index),
    };
    if sides.starts_location(side, index) { None } else { Some((side, index)) }
}

/// The merged location of an added zone: that of a neighbour in its own location, or else of the nearest zone that is
/// listed before it there.
fn location_joined_by(sides: &Sides<'_>, zone: Key, location_of: &HashMap<Key, usize>) -> Option<usize> {
    let (side, index) = added_to_a_location(sides, zone)?;
    let map = sides.map(side);
    let own_location = map.locations().of_zone(index).zones();
    let neighbors =
        Side::ALL.into_iter().filter_map(|edge| map.zone_index(map.neighbor(&map.zones()[index], edge)?.id()));
    let earlier = (own_location.start..index).rev();
    let mut candidates = neighbors.filter(|neighbor| own_location.contains(neighbor)).chain(earlier);
    candidates.find_map(|candidate| location_of.get(&sides.zones.key(side, candidate)).copied())
}

/// Whether a zone is meant to be in another location than the one now listed before it.
fn are_in_different_locations(sides: &Sides<'_>, resolver: &ConflictResolver<'_>, previous: Key, zone: Key) -> bool {
    let previous_indices = sides.zones.indices(previous);
    let indices = sides.zones.indices(zone);
    let are_apart = [BASE, OURS, THEIRS].map(|side| {
        let locations = sides.map(side).locations();
        Some(locations.index_of_zone(previous_indices[side]?) != locations.index_of_zone(indices[side]?))
    });
    let includes_theirs = sides.our_terrain(zone).is_some_and(|terrain| resolver.includes(&Subject::Object(terrain)))
        || resolver.includes(&Subject::Zone(previous))
        || resolver.includes(&Subject::Zone(zone));
    let starts_location = |side: usize| indices[side].is_some_and(|index| sides.starts_location(side, index));
    match are_apart {
        [base, Some(ours), Some(theirs)] if base == Some(ours) && includes_theirs => theirs,
        [_, Some(are_apart), _] | [_, None, Some(are_apart)] => are_apart,
        [_, None, None] => starts_location(OURS) || starts_location(THEIRS),
    }
}
