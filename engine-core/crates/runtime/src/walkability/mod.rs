//! Where a walker can get to from the start, found pixel by pixel.
//!
//! Each zone is a `grid` of points, which is flooded from wherever a walker arrives in it. The flood is stopped or
//! carried by `solids`, and where it meets a linked side it goes on in the neighbour.

mod grid;
mod solids;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use engine_assets::{LoadMode, Raster};
use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::ZoneId;
use glam::{UVec2, Vec3Swizzles};
use image::ColorType;

use crate::behaviours::stock::player_start::player_start;
use crate::physics::Walker;
use crate::start::Start;
use grid::{Grid, Reached, Stance};
use solids::Solid;

/// Among objects, points lie a unit apart so that a gate is found, unless the world would then have more than this.
const MAX_POINTS: f64 = 2e6;

/// Where a walker comes into a zone.
struct Entrance {
    walker: Walker,
    /// How far above the ground they are, on an object.
    lift: f64,
}

/// For each zone, an image that lies on it as a LimTex does and is red where a walker can get to. They start where
/// a play-test does, in each location that has a `player_start` or that no link leads into from earlier ones.
pub fn walkable_ground(level: &Level) -> HashMap<ZoneId, Arc<Raster>> {
    // Where damaged text keeps those layers in, a play-test has them too.
    let played = level.without_editor_only_layers();
    let level = played.as_ref().unwrap_or(level);
    let mut flood = Flood::new(level);
    for location in level.map.locations().all() {
        if let Some(start) = start_in(level, location.zones()) {
            flood.add(&start);
        }
    }
    while let Some((index, stances)) = flood.waiting.pop_first() {
        for entrance in flood.flood_zone(index, stances) {
            flood.add(&entrance);
        }
    }
    let nowhere = Arc::new(Raster::filled(UVec2::splat(2), ColorType::Rgb16, [0, 0, 0, u16::MAX]));
    let image = |reached: Option<Reached>| reached.map_or_else(|| nowhere.clone(), |own| Arc::new(own.into_image()));
    level.map.zones().iter().zip(flood.reached).map(|(zone, reached)| (zone.id(), image(reached))).collect()
}

/// The search through a whole map. Its lists go by the index of the zone.
struct Flood<'a> {
    level: &'a Level,
    reached: Vec<Option<Reached>>,
    spacing_among_objects: f64,
    overhanging_solids: Vec<Vec<Solid>>,
    /// The stances that are yet to be flooded from. They are kept by zone, so that its objects are gathered once for
    /// many.
    waiting: BTreeMap<usize, Vec<Stance>>,
}

impl<'a> Flood<'a> {
    fn new(level: &'a Level) -> Self {
        let zones = level.map.zones();
        let overhanging_solids = overhanging_solids(level);
        let footprints = zones.iter().filter_map(|zone| level.footprint(zone));
        let area: f64 = footprints.map(|footprint| footprint.size().element_product()).sum();
        let spacing_among_objects = (area / MAX_POINTS).sqrt().max(1.0);
        let reached = zones.iter().map(|_| None).collect();
        Self { level, reached, spacing_among_objects, overhanging_solids, waiting: BTreeMap::new() }
    }

    /// A zone's grid, for which its ground is read.
    fn grid(&mut self, index: usize) -> Option<Grid<'_>> {
        let zone = &self.level.map.zones()[index];
        let ground = self.level.ground(zone, LoadMode::Wait)?;
        let has_objects = zone.object_count() > 1 || !self.overhanging_solids[index].is_empty();
        let spacing = has_objects.then_some(self.spacing_among_objects);
        let reached = self.reached[index].get_or_insert_with(|| Reached::new(&ground, spacing));
        Some(Grid { ground, centre: zone.centre(), reached })
    }

    fn add(&mut self, entrance: &Entrance) {
        let zone = entrance.walker.zone();
        if let Some(index) = self.level.map.zone_index(zone.id())
            && let Some(grid) = self.grid(index)
        {
            let pixel = grid.pixel_at((entrance.walker.position() - zone.centre()).xz());
            self.waiting.entry(index).or_default().push(Stance { pixel, lift: entrance.lift });
        }
    }

    /// Floods one zone, and gives where that leads into its neighbours.
    fn flood_zone(&mut self, index: usize, stances: Vec<Stance>) -> Vec<Entrance> {
        let level = self.level;
        let zone = &level.map.zones()[index];
        let overhanging = self.overhanging_solids[index].clone();
        let Some(mut grid) = self.grid(index) else { return Vec::new() };
        let solids = || Solid::all_of(level, zone).chain(overhanging).collect();
        let mut entrances = Vec::new();
        for (stance, side) in grid.flood(stances, solids) {
            if level.map.neighbor(zone, side).is_some()
                && let Some(at_edge) = Walker::at(level, zone, grid.point_of(stance.pixel))
                && let Some(walker) = at_edge.after_stride(level, side.outward() * 1e-6)
            {
                entrances.push(Entrance { walker, lift: stance.lift });
            }
        }
        entrances
    }
}

/// Where play begins in the location that has the zones at these indices, if it needs a start.
fn start_in(level: &Level, indices: Range<usize>) -> Option<Entrance> {
    let zones = &level.map.zones()[indices.clone()];
    let marked = zones.iter().find(|zone| player_start(level, zone).is_some());
    let zone = match marked {
        Some(zone) => zone,
        // A location that links lead into needs no start of its own, unless the game begins there.
        None if is_entered_from_earlier_zones(level, &indices) => return None,
        None => zones.first()?,
    };
    let spawn_point = Start { zone: Some(zone.id()), ..Start::default() }.resolve(level).ok()?;
    // With no marker, play starts on the nearest ground that has nothing on it or over it.
    let solids: Vec<_> = if marked.is_none() { Solid::all_of(level, zone).collect() } else { Vec::new() };
    let is_in_the_open = |walker: &&Walker| solids.iter().all(|solid| !solid.is_at(walker.position()));
    let walker = spawn_point.candidates.iter().find(is_in_the_open).or(spawn_point.candidates.first())?.clone();
    let lift = spawn_point.height.map_or(0.0, |height| height - walker.position().y);
    Some(Entrance { walker, lift })
}

fn is_entered_from_earlier_zones(level: &Level, indices: &Range<usize>) -> bool {
    let map = &level.map;
    let earlier = &map.zones()[..indices.start];
    let mut neighbors = earlier.iter().flat_map(|zone| Side::ALL.map(|side| map.neighbor(zone, side))).flatten();
    neighbors.any(|zone| map.zone_index(zone.id()).is_some_and(|index| indices.contains(&index)))
}

/// For each zone, the solid objects that stretch into it from the other zones of its location, as a bridge may.
fn overhanging_solids(level: &Level) -> Vec<Vec<Solid>> {
    let zones = level.map.zones();
    let footprints: Vec<_> = zones.iter().map(|zone| level.footprint(zone)).collect();
    let mut overhanging = vec![Vec::new(); zones.len()];
    for (index, zone) in zones.iter().enumerate() {
        for solid in Solid::all_of(level, zone) {
            let covered = solid.bounds.footprint();
            if footprints[index].is_some_and(|own| own.contains(covered.min) && own.contains(covered.max)) {
                continue;
            }
            for other in level.map.locations().of_zone(index).zones() {
                let Some(footprint) = footprints[other] else { continue };
                if other != index && footprint.min.cmple(covered.max).all() && covered.min.cmple(footprint.max).all() {
                    overhanging[other].push(solid.clone());
                }
            }
        }
    }
    overhanging
}
