//! A road: its heights within a grade, its junctions and bridges, and the ground beside it.

use engine_base::space::Footprint;
use engine_level::terrain::noise::smoothstep;
use glam::DVec2;

use super::banks::{Limits, Slope};
use super::profile::{self, Section};
use super::{Sampler, Spot, beyond_edge};
use crate::shape::catalogue::{BANK_SLOPE, GRADE};
use crate::shape::{Curve, Segment, Shape, Station};

/// The level strip beyond each edge. It keeps the pixels that the edge lies between on the level too.
const SHOULDER: f64 = 0.9;
/// Over what distance from its edge a road gives way to later ones.
const GIVING_WAY: f64 = 5.0;
/// Over what distance the ground falls away under the end of a bridge.
const ABUTMENT: f64 = 2.5;

pub struct Road {
    pub curve: Curve,
    slope: Slope,
    /// Where heights that it must have make it steepest, with its rise there over 100 units, if that is past its grade.
    pub too_steep: Option<(DVec2, f64)>,
    /// The first and the last station of a bridge that would span the first water which it fills in.
    pub dam: Option<[usize; 2]>,
}

impl Road {
    pub fn of(shape: &Shape, sample: Sampler<'_>) -> Option<Self> {
        let mut curve = shape.curve();
        let sections = profile::sections(&curve, sample)?;
        let steps = curve.steps();
        let is_closed = curve.is_closed;
        let grade = shape.options.number(&GRADE) / 100.0;

        let points = profile::point_stations(&curve);
        let stretches = || points.windows(2).map(|ends| ([ends[0].0, ends[1].0], ends[0].1, ends[1].1));
        let bridges: Vec<_> = stretches().filter(|(_, from, _)| from.is_bridge).map(|(ends, ..)| ends).collect();
        let span_bridges = |heights: &mut [f64]| {
            for ends in &bridges {
                profile::straighten(heights, &steps, *ends);
            }
        };

        let mut heights: Vec<_> = sections.iter().map(|section| section.middle.height).collect();
        span_bridges(&mut heights);
        for _ in 0..2 {
            profile::smooth(&mut heights, 3, is_closed);
        }
        let mut pins = junctions(&curve, &sections);
        for (index, point) in &points {
            pins[*index] = point.height.or(pins[*index]);
        }
        pin_own_crossings(&curve, &heights, &mut pins);
        profile::ease_to(&mut heights, &steps, &pins);
        for (ends, ..) in stretches().filter(|(_, from, to)| from.height.is_some() && to.height.is_some()) {
            profile::straighten(&mut heights, &steps, ends);
        }

        let (rises, too_steep) = allowed_rises(&curve, &steps, &pins, grade);
        if !is_closed {
            pin_ends(&sections, &rises, &mut pins);
        }
        profile::limit(&mut heights, &rises, &pins, is_closed);
        profile::smooth(&mut heights, 2, is_closed);
        profile::limit(&mut heights, &rises, &pins, is_closed);
        span_bridges(&mut heights);

        let slope = Slope::of_degrees(shape.options.number(&BANK_SLOPE));
        let mut stations = curve.stations.clone();
        for ((station, height), section) in stations.iter_mut().zip(heights).zip(&sections) {
            station.height = profile::settled(height);
            station.bank_width = slope.width_for(section.difference_from(station.height));
        }
        curve.set_stations(stations);
        let dam = dam(&curve, &sections);
        Some(Self { curve, slope, too_steep, dam })
    }

    pub fn apply(&self, segments: &[Segment], point: DVec2, spot: &mut Spot) {
        let on_land = segments.iter().filter(|segment| !segment.from.is_bridge);
        let (limits, beyond) = Limits::of(on_land, point, self.slope, SHOULDER);
        if !beyond.is_finite() {
            return;
        }
        let beyond_bridge = beyond_edge(segments.iter().filter(|segment| segment.from.is_bridge), point);
        let own = smoothstep(beyond - beyond_bridge, ABUTMENT, 0.0);
        spot.height += (limits.apply(spot.height) - spot.height) * own * (1.0 - spot.road);
        spot.road = spot.road.max(own * smoothstep(beyond, SHOULDER + GIVING_WAY, SHOULDER));
        spot.is_bare |= spot.is_on_road();
        spot.water = spot.water.filter(|level| *level > spot.height);
    }
}

impl Spot {
    /// Whether it is on a road or its shoulder.
    pub fn is_on_road(&self) -> bool {
        self.road > 0.999
    }
}

/// The stations to either side of the first water that a road crosses with no bridge, and is not under.
fn dam(curve: &Curve, sections: &[Section]) -> Option<[usize; 2]> {
    let is_wet = |index: &usize| sections[*index].middle.water.is_some() && !curve.stations[*index].is_bridge;
    let first = (0..sections.len()).find(is_wet)?;
    let last = (first..sections.len()).take_while(is_wet).last()?;
    let is_a_ford = (first..=last).all(|index| sections[index].middle.water > Some(curve.stations[index].height));
    (!is_a_ford && first > 0 && last + 1 < sections.len())
        .then(|| [first.saturating_sub(2), (last + 2).min(sections.len() - 1)])
}

/// The height of each station that lies on an earlier road. A bridge goes over that.
fn junctions(curve: &Curve, sections: &[Section]) -> Vec<Option<f64>> {
    let pin = |(station, section): (&Station, &Section)| {
        (section.middle.is_on_road() && (station.is_point || !station.is_bridge)).then_some(section.middle.height)
    };
    curve.stations.iter().zip(sections).map(pin).collect()
}

/// Where a road crosses itself on the ground, gives both ways one height.
fn pin_own_crossings(curve: &Curve, heights: &[f64], pins: &mut [Option<f64>]) {
    let mut crossings = Vec::new();
    for (index, own) in curve.segments().enumerate().filter(|(_, own)| !own.from.is_bridge) {
        let area = Footprint { min: own.from.at.min(own.to.at), max: own.from.at.max(own.to.at) };
        let later = curve.indices_near(area).filter(|other| *other > index + 1);
        let is_crossed = |other: &usize| {
            let other = curve.segment(*other);
            !other.from.is_bridge && lies_across(&own, &other) && lies_across(&other, &own)
        };
        // A closed road meets itself at its start, which is no crossing.
        crossings.extend(
            later
                .filter(|other| !curve.is_closed || other - index + 2 < heights.len())
                .filter(is_crossed)
                .map(|other| [index, other]),
        );
    }
    for ways in crossings {
        let height = pins[ways[0]].or(pins[ways[1]]).unwrap_or(heights[ways[0]].midpoint(heights[ways[1]]));
        let radius = curve.stations[ways[0]].half_width.max(curve.stations[ways[1]].half_width) + 2.0 * SHOULDER;
        for way in ways {
            let is_near = |index: &usize| curve.stations[*index].at.distance(curve.stations[way].at) <= radius + 1.0;
            for index in (way..pins.len()).take_while(is_near).chain((0..way).rev().take_while(is_near)) {
                pins[index].get_or_insert(height);
            }
        }
    }
}

/// Whether the ends of one segment are on different sides of another's line.
fn lies_across(Segment { from, to }: &Segment, line: &Segment) -> bool {
    let is_left = |point: DVec2| (line.to.at - line.from.at).perp_dot(point - line.from.at) > 0.0;
    is_left(from.at) != is_left(to.at)
}

/// How much each step may rise. Between two pins that the grade cannot join, it is as much as joins them.
fn allowed_rises(curve: &Curve, steps: &[f64], pins: &[Option<f64>], grade: f64) -> (Vec<f64>, Option<(DVec2, f64)>) {
    let mut rises: Vec<_> = steps.iter().map(|step| step * grade).collect();
    let mut steepest: Option<(DVec2, f64)> = None;
    let pinned: Vec<_> = pins.iter().enumerate().filter_map(|(index, pin)| Some((index, (*pin)?))).collect();
    for pair in pinned.windows(2) {
        let [(from, from_height), (to, to_height)] = [pair[0], pair[1]];
        let length: f64 = steps[from..to].iter().sum();
        let needed = (to_height - from_height).abs() / length.max(1e-9);
        if needed > grade {
            for index in from..to {
                rises[index] = steps[index] * needed;
            }
        }
        if to > from + 1 && needed > grade * 1.05 && steepest.is_none_or(|(_, worst)| needed * 100.0 > worst) {
            steepest = Some((curve.stations[from.midpoint(to)].at, needed * 100.0));
        }
    }
    (rises, steepest)
}

/// Has the ends meet the ground, if the grade allows. Otherwise one is in a cutting, and the other on an embankment.
fn pin_ends(sections: &[Section], rises: &[f64], pins: &mut [Option<f64>]) {
    let ends = [0, pins.len() - 1];
    let [first, last] = ends.map(|end| sections[end].middle.height);
    if pins.iter().all(Option::is_none) && (last - first).abs() > rises.iter().sum() {
        return;
    }
    for end in ends {
        let [low, high] = profile::room_between(pins, rises, false)[end];
        pins[end].get_or_insert(sections[end].middle.height.max(low).min(high));
    }
}
