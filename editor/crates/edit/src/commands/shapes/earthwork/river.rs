//! A river: a surface that only ever falls from its first point to its last, and the bed under that.

use glam::DVec2;

use super::banks::{Limits, Slope, soft_min};
use super::{Sampler, Spot, profile};
use crate::shape::catalogue::{BANK_SLOPE, DEPTH};
use crate::shape::{Curve, Segment, Shape};

/// The most that a river is dammed up to meet water that lies downstream.
const MOST_BACKWATER: f64 = 1.0;
/// The width of the level top of a dyke, where the land is lower than the river's bank.
const DYKE_TOP: f64 = 1.0;

pub struct River {
    /// The height of each station is that of the water.
    pub curve: Curve,
    slope: Slope,
    depth: f64,
    /// How far the water is below the banks.
    freeboard: f64,
    /// How much higher the ground is at its mouth than at its source.
    pub climb: f64,
}

impl River {
    pub fn of(shape: &Shape, sample: Sampler<'_>) -> Option<Self> {
        let mut curve = shape.curve();
        let sections = profile::sections(&curve, sample)?;
        let steps = curve.steps();
        let depth = shape.options.number(&DEPTH);
        let freeboard = (depth / 4.0).min(0.4);

        let natural = |section: &profile::Section| {
            let lowest = section.edges.into_iter().fold(section.middle.height, f64::min);
            section.middle.water.unwrap_or(lowest - freeboard)
        };
        let mut levels: Vec<_> = sections.iter().map(natural).collect();
        let points = profile::point_stations(&curve);
        let mut pins = vec![None; levels.len()];
        for (index, point) in &points {
            pins[*index] = point.height;
        }
        profile::ease_to(&mut levels, &steps, &pins);
        for ends in points.windows(2).filter(|ends| ends.iter().all(|(_, point)| point.height.is_some())) {
            profile::straighten(&mut levels, &steps, [ends[0].0, ends[1].0]);
        }
        never_rise(&mut levels);
        for _ in 0..2 {
            profile::smooth(&mut levels, 2, false);
        }
        for (level, section) in levels.iter_mut().zip(&sections) {
            *level = section.middle.water.map_or(*level, |water| level.min(water));
        }
        never_rise(&mut levels);
        back_up(&mut levels, &sections);

        let slope = Slope::of_degrees(shape.options.number(&BANK_SLOPE));
        let mut stations = curve.stations.clone();
        for ((station, level), section) in stations.iter_mut().zip(levels).zip(&sections) {
            station.height = profile::settled(level);
            station.is_submerged = section.middle.water.is_some_and(|water| water >= level - 0.01);
            station.bank_width = slope.width_for(section.difference_from(station.height + freeboard));
        }
        let climb = natural(sections.last()?) - natural(sections.first()?);
        curve.set_stations(stations);
        Some(Self { curve, slope, depth, freeboard, climb })
    }

    pub fn apply(&self, segments: &[Segment], point: DVec2, spot: &mut Spot) {
        let mut limits = Limits::NONE;
        let mut nearest = (f64::INFINITY, 0.0);
        for segment in segments {
            let (distance, station) = segment.nearest(point);
            let beyond = distance - station.half_width;
            let bank = station.height + self.freeboard;
            let bed = self.depth * (1.0 - (distance / station.half_width).powi(3)).max(0.0);
            limits.high = limits.high.min(bank - bed + self.slope.rise(beyond, station.bank_width));
            if !station.is_submerged {
                let dyke = bank - self.slope.rise(beyond - DYKE_TOP, station.bank_width - DYKE_TOP);
                limits.low = limits.low.max(dyke);
            }
            if beyond < nearest.0 {
                nearest = (beyond, station.height);
            }
        }
        let (beyond, level) = nearest;
        if limits.high.is_finite() {
            let softness = (limits.high - level - self.freeboard).max(0.0) / 2.0;
            // A dyke would dam the water that the river runs into.
            let dyke = if spot.water.is_some() { f64::NEG_INFINITY } else { limits.low.min(limits.high) };
            spot.height = soft_min(spot.height, limits.high, softness).max(dyke);
        }
        if beyond < 0.0 {
            spot.is_bare = true;
            spot.road = 0.0;
            spot.water = Some(spot.water.map_or(level, |other| other.max(level))).filter(|level| *level > spot.height);
        }
    }
}

fn never_rise(levels: &mut [f64]) {
    for index in 1..levels.len() {
        levels[index] = levels[index].min(levels[index - 1]);
    }
}

/// Raises a river that has sunk a little below the water that it runs into, so that the two meet at one height.
fn back_up(levels: &mut [f64], sections: &[profile::Section]) {
    let mut least = f64::NEG_INFINITY;
    for (level, section) in levels.iter_mut().zip(sections).rev() {
        if let Some(water) = section.middle.water.filter(|water| *water - *level <= MOST_BACKWATER) {
            least = least.max(water);
        }
        *level = level.max(least);
    }
}
