//! Heights along a curve: sampling, smoothing, and keeping within a grade.
//!
//! Each step looks only at a station's neighbours, or as far as a grade makes it. So a change stays near where it was made.

use engine_level::terrain::noise::smoothstep;
use glam::DVec2;

use super::{Sampler, Spot};
use crate::shape::{Curve, Point};

/// How many stations are sampled together.
const STATIONS_AT_ONCE: usize = 8;
/// Over what distance a profile eases towards a height that it must have.
const EASING: f64 = 30.0;

/// The ground under a station's middle, and under each of its edges.
#[derive(Clone, Copy)]
pub struct Section {
    pub middle: Spot,
    pub edges: [f64; 2],
}

impl Section {
    /// The most that the ground across it is off a height.
    pub fn difference_from(&self, height: f64) -> f64 {
        [self.middle.height, self.edges[0], self.edges[1]]
            .into_iter()
            .map(|own| (own - height).abs())
            .fold(0.0, f64::max)
    }
}

/// The section at each station. One that is off the world is as the last that was on it. `None` if none is.
pub fn sections(curve: &Curve, sample: Sampler<'_>) -> Option<Vec<Section>> {
    let across = |index: usize| {
        let station = curve.stations[index];
        let aside = curve.direction(index).perp() * (station.half_width + 1.0);
        [station.at, station.at + aside, station.at - aside]
    };
    let points: Vec<DVec2> = (0..curve.stations.len()).flat_map(across).collect();
    let spots: Vec<_> = points.chunks(3 * STATIONS_AT_ONCE).flat_map(sample).collect();
    let section = |&[middle, left, right]: &[Option<Spot>; 3]| {
        let middle = middle?;
        Some(Section { middle, edges: [left, right].map(|edge| edge.unwrap_or(middle).height) })
    };
    let found: Vec<_> = spots.as_chunks().0.iter().map(section).collect();
    let off_the_world = |section: Section| Section { middle: Spot { road: 0.0, ..section.middle }, ..section };
    let mut last = *found.iter().flatten().next()?;
    let fill = |own: Option<Section>| {
        last = own.unwrap_or(off_the_world(last));
        last
    };
    Some(found.into_iter().map(fill).collect())
}

/// Each point of a curve with the index of its station. A closed curve has its first at its end again.
pub fn point_stations(curve: &Curve) -> Vec<(usize, &Point)> {
    let stations = curve.stations.iter().enumerate().filter(|(_, station)| station.is_point);
    stations.map(|(index, station)| (index, &curve.points[station.stretch])).collect()
}

/// Averages each height with so many to either side. The window narrows towards the ends, which stay.
pub fn smooth(heights: &mut [f64], radius: usize, is_closed: bool) {
    let old = heights.to_vec();
    let last = old.len() - 1;
    for (index, height) in heights.iter_mut().enumerate() {
        let radius = if is_closed { radius.min(last / 2) } else { radius.min(index).min(last - index) };
        let place = |step: usize| if is_closed { (index + last + step - radius) % last } else { index + step - radius };
        *height = (0..=2 * radius).map(|step| old[place(step)]).sum::<f64>() / (2 * radius + 1) as f64;
    }
}

/// Makes the heights run straight from one station to another.
pub fn straighten(heights: &mut [f64], steps: &[f64], [from, to]: [usize; 2]) {
    let length: f64 = steps[from..to].iter().sum();
    let mut done = 0.0;
    for index in from + 1..to {
        done += steps[index - 1];
        heights[index] = heights[from] + (heights[to] - heights[from]) * done / length.max(1e-9);
    }
}

/// Bends the heights so that they go through the pins. Each pin's pull fades out before the next.
pub fn ease_to(heights: &mut [f64], steps: &[f64], pins: &[Option<f64>]) {
    let old = heights.to_vec();
    for (pin, height) in pins.iter().enumerate().filter_map(|(index, pin)| Some((index, (*pin)?))) {
        heights[pin] = height;
        let ahead: Vec<_> = (pin + 1..old.len()).map(|index| (index, steps[index - 1])).scan(0.0, far_enough).collect();
        let behind: Vec<_> = (0..pin).rev().map(|index| (index, steps[index])).scan(0.0, far_enough).collect();
        for way in [ahead, behind] {
            let next_pin = way.iter().find(|(index, _)| pins[*index].is_some());
            let length = next_pin.map_or(EASING, |(_, distance)| *distance);
            for (index, distance) in way.into_iter().take_while(|(index, _)| pins[*index].is_none()) {
                heights[index] += (height - old[pin]) * smoothstep(distance, length, 0.0);
            }
        }
    }
}

/// Adds up steps for as long as they stay within [`EASING`].
fn far_enough(distance: &mut f64, (index, step): (usize, f64)) -> Option<(usize, f64)> {
    *distance += step;
    (*distance < EASING).then_some((index, *distance))
}

/// The highest line that stays at or under some heights, and rises and falls by no more than `rises` from each to the next.
fn floor_of(heights: impl Iterator<Item = f64>, rises: &[f64], is_closed: bool) -> Vec<f64> {
    let mut floor: Vec<_> = heights.collect();
    let last = rises.len();
    for _ in 0..if is_closed { 2 } else { 1 } {
        for index in 1..=last {
            floor[index] = floor[index].min(floor[index - 1] + rises[index - 1]);
        }
        for index in (0..last).rev() {
            floor[index] = floor[index].min(floor[index + 1] + rises[index]);
        }
        if is_closed {
            let least = floor[0].min(floor[last]);
            floor[0] = least;
            floor[last] = least;
        }
    }
    floor
}

/// The least and the greatest height that each station can have, if the pins are to be reached.
pub fn room_between(pins: &[Option<f64>], rises: &[f64], is_closed: bool) -> Vec<[f64; 2]> {
    let limit =
        |sign: f64| floor_of(pins.iter().map(|pin| pin.map_or(f64::INFINITY, |pin| pin * sign)), rises, is_closed);
    limit(-1.0).into_iter().zip(limit(1.0)).map(|(low, high)| [-low, high]).collect()
}

/// Keeps the heights within `rises` and through the pins. It goes halfway between cutting alone and filling alone.
pub fn limit(heights: &mut [f64], rises: &[f64], pins: &[Option<f64>], is_closed: bool) {
    let cut = floor_of(heights.iter().copied(), rises, is_closed);
    let filled = floor_of(heights.iter().map(|height| -height), rises, is_closed);
    for (index, [low, high]) in room_between(pins, rises, is_closed).into_iter().enumerate() {
        heights[index] = cut[index].midpoint(-filled[index]).max(low).min(high);
    }
}

/// Drops the digits that a far change could stir.
pub fn settled(height: f64) -> f64 {
    (height * 1e4).round() / 1e4
}
