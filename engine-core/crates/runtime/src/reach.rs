//! Where a walker can get to from the start, found pixel by pixel.

mod field;
mod solids;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use engine_assets::{LoadMode, Raster};
use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::ZoneId;
use glam::Vec3Swizzles;

use super::walker::Walker;
use super::{Start, player_start};
use field::{Field, Stance};
use solids::Solid;

/// Among objects, points lie a unit apart so that a gate is found, unless the world would then have more than this.
const MOST_POINTS: f64 = 2e6;

/// For each zone, an image that lies on it as a LimTex does and is red where a walker can get to. They start where
/// a play-test does, in each location that has a `player_start` or that no link leads into from earlier ones.
pub fn reach(level: &Level) -> HashMap<ZoneId, Arc<Raster>> {
    let (map, zones) = (&level.map, level.map.zones());
    let visitors = solids_from_other_zones(level);
    let area: f64 = zones.iter().filter_map(|zone| level.footprint(zone)).map(|it| it.size().element_product()).sum();
    let field = |index: usize| {
        let has_objects = zones[index].object_count() > 1 || !visitors[index].is_empty();
        let spacing = has_objects.then(|| (area / MOST_POINTS).sqrt().max(1.0));
        Some(Field::new(level.ground(&zones[index], LoadMode::Wait)?, zones[index].centre(), spacing))
    };
    let mut fields: Vec<_> = (0..zones.len()).map(field).collect();
    // By zone, so that its objects are gathered once for many arrivals.
    let mut waiting: BTreeMap<usize, Vec<Stance>> = BTreeMap::new();
    let arrival = |fields: &[Option<Field>], (walker, lift): (Walker, f64)| {
        let index = map.zone_index(walker.zone().id())?;
        let pixel = fields[index].as_ref()?.pixel_at((walker.position() - walker.zone().centre()).xz());
        Some((index, Stance { pixel, lift }))
    };
    for (index, stance) in starts(level).filter_map(|start| arrival(&fields, start)) {
        waiting.entry(index).or_default().push(stance);
    }
    while let Some((index, stances)) = waiting.pop_first() {
        let (zone, Some(field)) = (&zones[index], &mut fields[index]) else { continue };
        let exits =
            field.flood(stances, || Solid::all_of(level, zone).chain(visitors[index].iter().cloned()).collect());
        let linked = exits.into_iter().filter(|(_, side)| map.neighbor(zone, *side).is_some());
        let beyond = linked.filter_map(|(Stance { pixel, lift }, side)| {
            Some((Walker::at(level, zone, field.point_of(pixel))?.after_stride(level, side.outward() * 1e-6)?, lift))
        });
        for (index, stance) in beyond.collect::<Vec<_>>().into_iter().filter_map(|it| arrival(&fields, it)) {
            waiting.entry(index).or_default().push(stance);
        }
    }
    zones.iter().zip(fields).filter_map(|(zone, field)| Some((zone.id(), Arc::new(field?.into_image())))).collect()
}

/// Where play begins in each location that needs a start, and how far above the ground.
fn starts(level: &Level) -> impl Iterator<Item = (Walker, f64)> {
    let (map, zones) = (&level.map, level.map.zones());
    map.locations().all().iter().map(|location| location.zones()).filter_map(move |own| {
        let mut linked =
            zones[..own.start].iter().flat_map(|zone| Side::ALL.map(|side| map.neighbor(zone, side))).flatten();
        let is_entered = linked.any(|zone| map.zone_index(zone.id()).is_some_and(|index| own.contains(&index)));
        let first = zones[own.clone()].iter().find(|zone| player_start(level, zone).is_some());
        // A location that links lead into needs no start of its own, unless the game begins there.
        let zone = first.or((!is_entered).then(|| &zones[own.start]))?;
        let footings = Start { zone: Some(zone.id()), ..Start::default() }.footings(level).ok()?;
        // With no marker, play starts on the nearest ground that has nothing on it or over it.
        let solids: Vec<_> = if first.is_none() { Solid::all_of(level, zone).collect() } else { Vec::new() };
        let is_in_the_open = |walker: &&Walker| solids.iter().all(|solid| !solid.is_at(walker.position()));
        let walker = footings.walkers.iter().find(is_in_the_open).or(footings.walkers.first())?.clone();
        let lift = footings.height.map_or(0.0, |height| height - walker.position().y);
        Some((walker, lift))
    })
}

/// For each zone, the solid objects that reach into it from the other zones of its location, as a bridge may.
fn solids_from_other_zones(level: &Level) -> Vec<Vec<Solid>> {
    let zones = level.map.zones();
    let footprints: Vec<_> = zones.iter().map(|zone| level.footprint(zone)).collect();
    let mut visitors = vec![Vec::new(); zones.len()];
    for (index, zone) in zones.iter().enumerate() {
        for solid in Solid::all_of(level, zone) {
            let covered = solid.bounds.footprint();
            if footprints[index].is_some_and(|own| own.contains(covered.min) && own.contains(covered.max)) {
                continue;
            }
            for other in level.map.locations().of_zone(index).zones().filter(|other| *other != index) {
                if footprints[other]
                    .is_some_and(|it| it.min.cmple(covered.max).all() && covered.min.cmple(it.max).all())
                {
                    visitors[other].push(solid.clone());
                }
            }
        }
    }
    visitors
}
