//! The zones that a brush can reach from one zone.

use std::ops::Range;
use std::sync::Arc;

use engine_core::Level;
use engine_core::map::{EditError, Zone, ZoneId};
use engine_core::space::{Footprint, Side};
use glam::DVec2;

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
        let zone = level.map.zone(zone).ok_or_else(|| EditError::new("the zone is no longer in the map"))?.clone();
        let unknown =
            || EditError::new(format!("the size of {} is unknown without its terrain and model", zone.title()));
        Ok(Self { footprint: level.footprint(&zone).ok_or_else(unknown)?, zone })
    }
}

impl Plots {
    pub fn around(level: &Level, zone: ZoneId) -> Self {
        let plot = |zone: &Arc<Zone>| Some(Plot { zone: zone.clone(), footprint: level.footprint(zone)? });
        let home = level.map.location_of(zone).map(|location| location.zones()).unwrap_or_default();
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
        let mut shifts = Vec::<DVec2>::new();
        for (plot, side) in self.under(area).flat_map(|plot| Side::ALL.map(|side| (plot, side))) {
            let beyond = level
                .map
                .neighbor(&plot.zone, side)
                .and_then(|zone| self.all[level.map.zone_index(zone.id())?].as_ref());
            let is_over = (area.middle_of(side) - plot.footprint.middle_of(side)).dot(side.outward()) >= 0.0;
            let wrapped = beyond.filter(|it| is_over && plot.footprint.wraps_to(&it.footprint, side));
            let shift = wrapped.map(|it| side.outward() * plot.footprint.gap_to(&it.footprint, side));
            shifts.extend(shift.filter(|shift| !shifts.iter().any(|known| known.abs_diff_eq(*shift, 0.1))));
        }
        let pairs = shifts.iter().flat_map(|across| shifts.iter().map(move |up| (across, up)));
        let corners: Vec<_> =
            pairs.filter(|(across, up)| across.y == 0.0 && up.x == 0.0).map(|(across, up)| across + up).collect();
        [shifts, corners].concat()
    }
}

/// The rectangle around some points, and a margin.
pub fn around(points: impl IntoIterator<Item = DVec2>, margin: f64) -> Footprint {
    let (min, max) =
        points.into_iter().fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(min, max), it| (min.min(it), max.max(it)));
    Footprint { min: min - margin, max: max + margin }
}
