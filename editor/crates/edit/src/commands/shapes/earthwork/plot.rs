//! An area that flattens or paints the ground, or that others keep out of.

use engine_base::space::Footprint;
use glam::DVec2;

use super::banks::{Limits, Slope};
use super::{Sampler, Spot, beyond_edge, profile};
use crate::shape::catalogue::{BANK_SLOPE, CLEARING, FLATTEN, LEVEL};
use crate::shape::{Curve, Segment, Shape};

const SHOULDER: f64 = 0.8;

pub struct Plot {
    pub curve: Curve,
    /// The height that it is flattened to.
    pub level: Option<f64>,
    pub is_clearing: bool,
    slope: Slope,
}

/// The outline of an area, as far as it bears on one small part of the world.
pub struct Outline<'a> {
    curve: &'a Curve,
    /// With none, all of that part is well inside.
    segments: Vec<Segment>,
}

impl<'a> Outline<'a> {
    /// `None` if an area is all outside, and further than a margin from it.
    pub fn near(curve: &'a Curve, area: Footprint, margin: f64) -> Option<Self> {
        let segments = curve.near(area, margin);
        (!segments.is_empty() || curve.encloses(area.centre())).then_some(Self { curve, segments })
    }

    pub fn encloses(&self, point: DVec2) -> bool {
        self.segments.is_empty() || self.curve.encloses(point)
    }

    /// How far a point is outside it, which is negative inside. It is exact only within the margin.
    pub fn signed_distance(&self, point: DVec2) -> f64 {
        let distance = beyond_edge(&self.segments, point);
        if self.encloses(point) { -distance } else { distance }
    }
}

impl Plot {
    pub fn of(shape: &Shape, sample: Sampler<'_>) -> Option<Self> {
        let options = &shape.options;
        let mut curve = shape.curve();
        let slope = Slope::of_degrees(options.number(&BANK_SLOPE));
        let mut stations = curve.stations.clone();
        let mut level = None;
        if options.flag(&FLATTEN) {
            let sections = profile::sections(&curve, sample).unwrap_or_default();
            let mean = sections.iter().map(|section| section.middle.height).sum::<f64>() / sections.len() as f64;
            // A level that follows every small change of the ground would have the whole plot made again each time.
            let height = options.given_number(&LEVEL).unwrap_or((mean * 10.0).round() / 10.0);
            level = Some(height).filter(|height| height.is_finite());
            for (station, section) in stations.iter_mut().zip(&sections) {
                station.height = height;
                station.bank_width = slope.width_for(section.difference_from(height));
            }
        }
        curve.set_stations(stations);
        (!curve.stations.is_empty()).then_some(Self {
            curve,
            level,
            is_clearing: options.flag(&CLEARING) || level.is_some(),
            slope,
        })
    }

    pub fn apply(&self, outline: &Outline<'_>, point: DVec2, spot: &mut Spot) {
        let Some(level) = self.level else { return };
        spot.height = if outline.encloses(point) {
            level
        } else {
            let (limits, _) = Limits::of(outline.segments.iter(), point, self.slope, SHOULDER);
            limits.apply(spot.height)
        };
        spot.water = spot.water.filter(|water| *water > spot.height);
    }
}
