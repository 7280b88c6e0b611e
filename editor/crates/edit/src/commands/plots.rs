//! The zones that a brush can reach from one zone.

use std::ops::Range;
use std::sync::Arc;

use engine_base::space::{Footprint, Side, with_corner_shifts};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{EditError, Zone, ZoneId};
use glam::DVec2;

use super::refusal::existing_zone;
use super::survey::location_range;

/// A zone, and where it lies in the world.
#[derive(Clone)]
pub struct Plot {
    pub zone: Arc<Zone>,
    pub footprint: Footprint,
}

/// Locations may lie in the same place. Where they do, a brush keeps to the one that it started in.
pub struct Plots {
    all: Vec<Option<Plot>>,
    home: Range<usize>,
}

impl Plot {
    pub fn of(level: &Level, zone: ZoneId) -> Result<Self, EditError> {
        let zone = existing_zone(&level.map, zone)?;
        Ok(Self { footprint: level.known_footprint(zone)?, zone: zone.clone() })
    }
}

impl Plots {
    /// A zone of unknown size is where it is likely to be, so that a brush that meets it can say so.
    pub fn around(level: &Level, zone: ZoneId) -> Self {
        let plot = |zone: &Arc<Zone>| Some(Plot { zone: zone.clone(), footprint: level.likely_footprint(zone)? });
        let home = location_range(&level.map, zone);
        Self { all: level.map.zones().iter().map(plot).collect(), home }
    }

    /// Those of its own location first.
    pub fn under(&self, area: Footprint) -> impl Iterator<Item = &Plot> {
        let home = || self.all[self.home.clone()].iter().flatten();
        let is_near =
            move |plot: &&Plot| plot.footprint.min.cmple(area.max).all() && area.min.cmple(plot.footprint.max).all();
        let others = self.all[..self.home.start].iter().chain(&self.all[self.home.end..]).flatten().filter(is_near);
        home()
            .filter(is_near)
            .chain(others.filter(move |plot| !home().any(|own| own.footprint.overlaps(&plot.footprint))))
    }

    /// How far an area must be moved to show up again beyond each link that wraps around, and that it lies over.
    pub fn wraps(&self, level: &Level, area: Footprint) -> Vec<DVec2> {
        let sides = self.under(area).flat_map(|plot| Side::ALL.map(|side| (plot, side)));
        with_corner_shifts(sides.filter_map(|(Plot { zone, footprint }, side)| {
            let beyond = self.all[level.map.zone_index(level.map.neighbor(zone, side)?.id())?].as_ref()?.footprint;
            let is_over = (area.middle_of(side) - footprint.middle_of(side)).dot(side.outward()) >= 0.0;
            (is_over && footprint.wraps_to(&beyond, side)).then(|| side.outward() * footprint.gap_to(&beyond, side))
        }))
    }
}

/// The rectangle around some points, and a margin.
pub fn around(points: impl IntoIterator<Item = DVec2>, margin: f64) -> Footprint {
    let (min, max) =
        points.into_iter().fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(min, max), it| (min.min(it), max.max(it)));
    Footprint { min: min - margin, max: max + margin }
}

/// 0 for a point that lies on it.
pub fn distance_to(footprint: &Footprint, point: DVec2) -> f64 {
    point.clamp(footprint.min, footprint.max).distance(point)
}
