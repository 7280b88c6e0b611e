//! The order in which a player needs a level's files. The host hashes in this order, and the guest fetches in it.

use std::collections::HashSet;

use engine_base::space::{Footprint, Side};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::used::UsedPaths;
use engine_map::{Zone, ZoneId};
use glam::{DVec2, Vec3Swizzles};

use crate::limits::LONGEST_PATH;
use crate::wire::Place;

/// Zones within this distance are among a player's surroundings. It is a little more than that at which they are alive.
const SURROUNDINGS: f64 = 128.0;

/// The paths that a level uses, each once.
#[derive(Default)]
pub struct NearFirst {
    pub paths: Vec<String>,
    /// How many of the first the player's surroundings need.
    pub near: usize,
}

impl NearFirst {
    /// First come the player's zone, its neighbours and the others nearby, then the rest of the location, and then
    /// other locations.
    pub fn of(level: &Level, place: Place) -> Self {
        let map = &level.map;
        let own = map.zone(ZoneId::from_counter(place.zone)).or(map.zones().first());
        let home = own.and_then(|own| map.location_of(own.id())).map(|location| location.zones()).unwrap_or_default();
        let zones = map.zones().iter().enumerate();
        let mut by_distance: Vec<_> =
            zones.map(|(index, zone)| (!home.contains(&index), distance(zone, place.near.into()), zone)).collect();
        by_distance.sort_by(|left, right| left.0.cmp(&right.0).then(left.1.total_cmp(&right.1)));
        let nearby =
            by_distance.partition_point(|(is_elsewhere, distance, _)| !is_elsewhere && *distance < SURROUNDINGS);

        let mut used = UsedPaths::of_project(level);
        let neighbors =
            own.into_iter().flat_map(|own| Side::ALL.into_iter().filter_map(|side| map.neighbor(own, side)));
        for zone in own.into_iter().chain(neighbors).chain(by_distance[..nearby].iter().map(|(_, _, zone)| *zone)) {
            used.add_zone(zone);
        }
        let near = used.paths.len();
        for (_, _, zone) in &by_distance[nearby..] {
            used.add_zone(zone);
        }

        let mut order = Self::default();
        let mut listed = HashSet::new();
        for (index, path) in used.paths.iter().enumerate() {
            if path.written.len() <= LONGEST_PATH && listed.insert(&path.written) {
                order.paths.push(path.written.clone());
                order.near += usize::from(index < near);
            }
        }
        order
    }
}

/// How far a point is from a zone. One whose size only its model could tell counts as its centre.
fn distance(zone: &Zone, point: DVec2) -> f64 {
    let size = zone.terrain().and_then(|terrain| terrain.size).unwrap_or_default();
    Footprint::centred(size).moved(zone.centre().xz()).distance_to(point)
}
