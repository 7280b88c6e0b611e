//! Where the zones lie that a brush can reach from one zone.

use std::ops::Range;
use std::sync::Arc;

use engine_base::space::{Footprint, Side, with_corner_shifts};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{EditError, Zone, ZoneId};
use glam::DVec2;

use super::refusal::existing_zone;
use super::zone_queries::location_range;

/// A zone, and where it lies in the world.
#[derive(Clone)]
pub struct PlacedZone {
    pub zone: Arc<Zone>,
    pub footprint: Footprint,
}

/// All the zones of a map, seen from one location. Locations may lie in the same place, and where they do, a brush
/// keeps to the one that it started in.
pub struct ZoneLayout {
    /// In file order, with `None` for a zone that lies nowhere.
    all: Vec<Option<PlacedZone>>,
    /// The indices of the zones of that location.
    home: Range<usize>,
}

impl PlacedZone {
    /// Refuses a zone that is gone, or whose size is unknown.
    pub fn of(level: &Level, zone: ZoneId) -> Result<Self, EditError> {
        let zone = existing_zone(&level.map, zone)?;
        Ok(Self { footprint: level.known_footprint(zone)?, zone: zone.clone() })
    }
}

impl ZoneLayout {
    /// The layout as seen from the location of a zone. A zone of unknown size is where it is likely to be, so that a
    /// brush that meets it can say so.
    pub fn around(level: &Level, zone: ZoneId) -> Self {
        let place =
            |zone: &Arc<Zone>| Some(PlacedZone { zone: zone.clone(), footprint: level.likely_footprint(zone)? });
        Self { all: level.map.zones().iter().map(place).collect(), home: location_range(&level.map, zone) }
    }

    /// The zones that touch an area, those of the home location first.
    pub fn under(&self, area: Footprint) -> impl Iterator<Item = &PlacedZone> {
        let home = || self.all[self.home.clone()].iter().flatten();
        let others = self.all[..self.home.start].iter().chain(&self.all[self.home.end..]).flatten();
        let is_near = move |placed: &&PlacedZone| placed.footprint.meets(&area);
        let is_clear_of_home = move |placed: &&PlacedZone| !home().any(|own| own.footprint.overlaps(&placed.footprint));
        home().filter(is_near).chain(others.filter(is_near).filter(is_clear_of_home))
    }

    /// How far an area must be moved to show up again beyond each link that wraps around, and that it lies over.
    pub fn wraps(&self, level: &Level, area: Footprint) -> Vec<DVec2> {
        let mut shifts = Vec::new();
        for PlacedZone { zone, footprint } in self.under(area) {
            for side in Side::ALL {
                let Some(beyond) = self.footprint_beyond(level, zone, side) else { continue };
                let is_over = (area.middle_of(side) - footprint.middle_of(side)).dot(side.outward()) >= 0.0;
                if is_over && footprint.wraps_to(&beyond, side) {
                    shifts.push(side.outward() * footprint.gap_to(&beyond, side));
                }
            }
        }
        with_corner_shifts(shifts.into_iter())
    }

    fn footprint_beyond(&self, level: &Level, zone: &Zone, side: Side) -> Option<Footprint> {
        let index = level.map.zone_index(level.map.neighbor(zone, side)?.id())?;
        Some(self.all[index].as_ref()?.footprint)
    }
}
