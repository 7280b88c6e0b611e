//! Scatters objects over an area, on a jittered grid: under a brush, or over whole zones.

use std::collections::HashSet;
use std::slice;

use engine_base::space::Footprint;
use engine_level::prelude::*;
use engine_level::terrain::noise::cell_hash;
use engine_map::{EditError, ZoneId};
use glam::{DVec2, I64Vec2};

use super::options::{Habitat, Purpose};
use super::placer::{Placer, ScatterWarning};
use crate::commands::brush::Trail;
use crate::commands::geometry::cells_under;
use crate::commands::geometry::clipped;
use crate::commands::geometry::{around, around_all, nearest_on};
use crate::commands::refusal::require;
use crate::commands::zone_layout::{PlacedZone, ZoneLayout};
use crate::commands::zone_queries::location_range;

const MOST_OBJECTS: f64 = 2e6;

/// A position that may get an object.
struct Candidate {
    /// The cell of the grid that it is in, which decides its random numbers.
    cell: I64Vec2,
    point: DVec2,
}

/// Scatters under a brush, more thinly towards its rim.
pub fn brush<'a>(placer: &mut Placer<'a>, trail: &Trail, habitat: &'a Habitat) -> Result<(), EditError> {
    trail.check()?;
    placer.limit_to(habitat)?;
    let seed = placer.seed;
    let layout = ZoneLayout::around(placer.level, trail.zone);
    placer.find_obstacles(trail.zone, &layout, around(trail.points.iter().copied(), trail.brush.radius));
    let mut tried = HashSet::new();
    // It goes segment by segment, so that what a stroke has placed stays as the stroke goes on.
    for line in trail.segments() {
        let area = around(line, trail.brush.radius);
        let zones = placer.load_zones(&layout, area);
        for Candidate { cell, point } in candidates(area, &zones, habitat.density, seed)? {
            let weight = trail.brush.weight(nearest_on(line, point).distance);
            if weight > cell_hash(cell, Purpose::Priority.salt(seed)) && tried.insert(cell) {
                placer.try_place(&zones, cell, point);
            }
        }
    }
    Ok(())
}

/// Scatters over whole zones.
pub fn fill<'a>(placer: &mut Placer<'a>, zones: &[ZoneId], habitat: &'a Habitat) -> Result<(), EditError> {
    placer.limit_to(habitat)?;
    let level = placer.level;
    let zones = zones.iter().map(|zone| PlacedZone::of(level, *zone)).collect::<Result<Vec<_>, _>>()?;
    let location = |placed: &PlacedZone| location_range(&level.map, placed.zone.id());
    for of_one_location in zones.chunk_by(|left, right| location(left) == location(right)) {
        let home = of_one_location[0].zone.id();
        let layout = ZoneLayout::around(level, home);
        placer.find_obstacles(home, &layout, around_all(of_one_location.iter().map(|placed| placed.footprint)));
        for placed in of_one_location {
            placer.load_zones(&layout, placed.footprint);
            placer.require_known_ground(placed.zone.id())?;
            match habitat.count {
                Some(count) => fill_to_count(placer, placed, count)?,
                None => fill_to_density(placer, placed, habitat.density)?,
            }
        }
    }
    Ok(())
}

fn fill_to_density(placer: &mut Placer<'_>, placed: &PlacedZone, density: f64) -> Result<(), EditError> {
    let zones = slice::from_ref(placed);
    for Candidate { cell, point } in candidates(placed.footprint, zones, density, placer.seed)? {
        placer.try_place(zones, cell, point);
    }
    Ok(())
}

/// Goes over a zone in random order, ever more closely, until it has so many objects or hardly any more fit.
fn fill_to_count(placer: &mut Placer<'_>, placed: &PlacedZone, count: usize) -> Result<(), EditError> {
    const MOST_ROUNDS: i64 = 32;
    const FIRST_TRIES: usize = 400;
    const CLOSEST_TRIES: usize = 50_000;
    let zones = slice::from_ref(placed);
    let seed = placer.seed;
    let mut left = count;
    for round in 0..MOST_ROUNDS {
        let tries = count.max((FIRST_TRIES << round.min(8)).min(CLOSEST_TRIES));
        let density = tries as f64 * 100.0 / placed.footprint.size().element_product();
        let round_seed = Purpose::FillRound.salt(seed) ^ (round << 48) as u64;
        let mut order: Vec<_> = candidates(placed.footprint, zones, density, round_seed)?.collect();
        // Each round has cells of its own, so that its objects get other random numbers.
        for candidate in &mut order {
            candidate.cell.x += round << 32;
        }
        order.sort_by_cached_key(|candidate| cell_hash(candidate.cell, Purpose::Priority.salt(seed)).to_bits());
        let mut added = 0;
        for Candidate { cell, point } in order {
            if added == left {
                break;
            }
            if placer.try_place(zones, cell, point) {
                added += 1;
            }
        }
        left -= added;
        if left == 0 || (tries >= CLOSEST_TRIES && added * MOST_ROUNDS as usize <= left) {
            break;
        }
    }
    if left > 0 {
        placer.warnings.push(ScatterWarning::TooFewFit {
            placed: count - left,
            wanted: count,
            zone: placed.zone.title(),
        });
    }
    Ok(())
}

/// One candidate in each cell of a grid that is fixed to the world, over as much of an area as the zones cover.
fn candidates(
    area: Footprint,
    zones: &[PlacedZone],
    density: f64,
    seed: u64,
) -> Result<impl Iterator<Item = Candidate> + use<>, EditError> {
    let ground = around_all(zones.iter().map(|placed| placed.footprint));
    let area = clipped(area, ground);
    let cell_size = (100.0 / density).sqrt();
    // An area with no width still has a row of cells.
    let count = (area.size() / cell_size).max(DVec2::ONE).element_product();
    require(count <= MOST_OBJECTS, "that would be more than two million objects")?;
    Ok(cells_under(area, cell_size).map(move |cell| {
        let jitter =
            DVec2::new(cell_hash(cell, Purpose::OffsetX.salt(seed)), cell_hash(cell, Purpose::OffsetZ.salt(seed)));
        Candidate { cell, point: (cell.as_dvec2() + jitter) * cell_size }
    }))
}
