//! Finds what stands behind hills.
//!
//! The ground around the eye is cut into sectors, and each of those into rings. In a sector, the horizon at a ring is
//! the steepest line of sight that the ground up to there is sure to stop. A sector ends where there is no ground, or
//! ground with holes, since a line of sight could pass under the surface there.

use std::f64::consts::TAU;

use engine_base::space::{Bounds, Footprint};
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_level::terrain::relief::LowestHeights;
use glam::{DVec2, DVec3, Vec3Swizzles};

const SECTORS: usize = 192;
const RINGS: usize = 48;
/// The radius of the first ring, and how many times larger each is than the last.
const FIRST_RADIUS: f64 = 8.0;
const GROWTH: f64 = 1.13;
/// The ground may be drawn a pixel lower than it is, and things sway.
const SLOPE_MARGIN: f32 = 0.006;
/// Ground with less relief than this is not worth the work.
const LEAST_RELIEF: f64 = 4.0;

/// What the hills around the eye hide. The default hides nothing.
#[derive(Default)]
pub struct Horizon {
    /// For each sector, the rise over the run that is hidden beyond each ring.
    slopes: Vec<[f32; RINGS]>,
}

/// One zone's ground, with the eye at the origin.
pub struct Occluder<'a> {
    area: Footprint,
    centre_height: f64,
    ground: &'a Ground,
    lowest_heights: &'a LowestHeights,
}

impl Horizon {
    pub fn of(occluders: &[Occluder<'_>]) -> Self {
        let has_relief = occluders.iter().any(|own| own.ground.bounds.max.y - own.ground.bounds.min.y > LEAST_RELIEF);
        let mut under_eye = occluders.iter().filter(|own| own.area.contains(DVec2::ZERO)).peekable();
        if !has_relief || under_eye.peek().is_none() || !under_eye.all(Occluder::is_below_eye) {
            return Self::default();
        }
        Self { slopes: (0..SECTORS).map(|sector| slopes_of(sector, occluders)).collect() }
    }

    /// Whether hills hide all of a box that counts from the eye.
    pub fn hides(&self, bounds: &Bounds) -> bool {
        if self.slopes.is_empty() {
            return false;
        }
        let area = bounds.footprint();
        let nearest = area.distance_to(DVec2::ZERO);
        let radius = area.size().length() / 2.0;
        let (direction, distance) = area.centre().normalize_and_length();
        if nearest < FIRST_RADIUS * GROWTH || radius >= distance || !distance.is_finite() {
            return false;
        }
        let ring = (((nearest / FIRST_RADIUS).ln() / GROWTH.ln()) as usize - 1).min(RINGS - 1);
        let run = if bounds.max.y > 0.0 { nearest } else { distance + radius };
        let slope = (bounds.max.y / run) as f32 + SLOPE_MARGIN;
        let half_angle = (radius / distance).asin();
        let [first, last] =
            [-half_angle, half_angle].map(|by| ((direction.to_angle() + by) / TAU * SECTORS as f64).floor() as isize);
        (first..=last).all(|sector| slope < self.slopes[sector.rem_euclid(SECTORS as isize) as usize][ring])
    }
}

impl<'a> Occluder<'a> {
    /// `None` for ground that may not hide what is behind it. `centre` counts from the eye.
    pub fn new(ground: &'a Ground, centre: DVec3, lowest_heights: &'a LowestHeights) -> Option<Self> {
        let is_solid = ground.surface.is_none() && ground.holes.is_none() && ground.unknown.is_none();
        let area = ground.footprint.moved(centre.xz());
        is_solid.then_some(Self { area, centre_height: centre.y, ground, lowest_heights })
    }

    fn is_below_eye(&self) -> bool {
        let height = self.ground.height(self.ground.footprint.min - self.area.min);
        height.is_some_and(|height| self.centre_height + height < 0.0)
    }
}

fn slopes_of(sector: usize, occluders: &[Occluder<'_>]) -> [f32; RINGS] {
    let edges = [sector, sector + 1].map(|edge| DVec2::from_angle(edge as f64 / SECTORS as f64 * TAU));
    let mut slopes = [f32::NEG_INFINITY; RINGS];
    let mut steepest = f32::NEG_INFINITY;
    let mut inner = 0.0;
    let mut outer = FIRST_RADIUS * GROWTH;
    for ring in 0..RINGS {
        let corners = [edges[0] * inner, edges[1] * inner, edges[0] * outer, edges[1] * outer];
        let Some(lowest) = lowest_between(corners, occluders) else { break };
        // A line of sight that is below the ground at either rim of the ring is stopped.
        let run = if lowest > 0.0 && ring > 0 { inner } else { outer };
        steepest = steepest.max((lowest / run) as f32);
        slopes[ring..].fill(steepest);
        inner = outer;
        outer *= GROWTH;
    }
    slopes
}

/// The lowest ground in the rectangle around some points. `None` unless there is ground under them all.
fn lowest_between(points: [DVec2; 4], occluders: &[Occluder<'_>]) -> Option<f64> {
    let min = points.into_iter().fold(DVec2::INFINITY, DVec2::min);
    let max = points.into_iter().fold(DVec2::NEG_INFINITY, DVec2::max);
    let mut is_covered = [false; 4];
    let mut lowest = f64::INFINITY;
    for own in occluders.iter().filter(|own| own.area.meets(&Footprint { min, max })) {
        for (is_covered, point) in is_covered.iter_mut().zip(points) {
            *is_covered |= own.area.contains(point);
        }
        let [from, to] = [min, max].map(|corner| (corner - own.area.min) / own.area.size());
        lowest = lowest.min(own.centre_height + f64::from(own.lowest_heights.between(from, to)));
    }
    (is_covered == [true; 4]).then_some(lowest)
}
