//! Where the zones lie that a brush can reach from one zone.

use std::borrow::Cow;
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
#[derive(Clone)]
pub struct ZoneLayout {
    /// The zones of that location, in file order.
    home: Vec<PlacedZone>,
    /// The zones of the other locations, in file order.
    others: Vec<PlacedZone>,
}

impl PlacedZone {
    /// Refuses a zone that is gone, or whose size is unknown.
    pub fn of(level: &Level, zone: ZoneId) -> Result<Self, EditError> {
        let zone = existing_zone(&level.map, zone)?;
        Ok(Self { footprint: level.known_footprint(zone)?, zone: zone.clone() })
    }

    /// A zone of unknown size is where it is likely to be, so that an edit that meets it can say so. `None` for a zone
    /// with no terrain.
    pub fn likely(level: &Level, zone: &Arc<Zone>) -> Option<Self> {
        Some(Self { footprint: level.likely_footprint(zone)?, zone: zone.clone() })
    }
}

impl ZoneLayout {
    /// The layout as seen from the location of a zone.
    pub fn around(level: &Level, zone: ZoneId) -> Self {
        let home = location_range(&level.map, zone);
        let mut layout = Self { home: Vec::with_capacity(home.len()), others: Vec::new() };
        for (index, zone) in level.map.zones().iter().enumerate() {
            let list = if home.contains(&index) { &mut layout.home } else { &mut layout.others };
            list.extend(PlacedZone::likely(level, zone));
        }
        layout
    }

    /// A layout that answers alike for any part of an area, and has only the zones that this takes. So the dabs of a
    /// stroke need not each look through a whole land.
    pub fn narrowed_to(&self, level: &Level, area: Footprint) -> Cow<'_, Self> {
        if self.wraps(level, area).is_empty() {
            Cow::Owned(Self { home: self.under(area).cloned().collect(), others: Vec::new() })
        } else {
            Cow::Borrowed(self)
        }
    }

    /// The zones that touch an area, those of the home location first.
    pub fn under(&self, area: Footprint) -> impl Iterator<Item = &PlacedZone> {
        let is_near = move |placed: &&PlacedZone| placed.footprint.meets(&area);
        let is_clear_of_home =
            |placed: &&PlacedZone| !self.home.iter().any(|own| own.footprint.overlaps(&placed.footprint));
        self.home.iter().filter(is_near).chain(self.others.iter().filter(is_near).filter(is_clear_of_home))
    }

    /// How far an area must be moved to show up again beyond each link that wraps around, and that it lies over.
    pub fn wraps(&self, level: &Level, area: Footprint) -> Vec<DVec2> {
        let mut shifts = Vec::new();
        for PlacedZone { zone, footprint } in self.under(area) {
            for side in Side::ALL {
                let beyond = level.map.neighbor(zone, side).and_then(|beyond| level.likely_footprint(beyond));
                let Some(beyond) = beyond else { continue };
                let is_over = (area.middle_of(side) - footprint.middle_of(side)).dot(side.outward()) >= 0.0;
                if is_over && footprint.wraps_to(&beyond, side) {
                    shifts.push(side.outward() * footprint.gap_to(&beyond, side));
                }
            }
        }
        with_corner_shifts(shifts.into_iter())
    }
}
