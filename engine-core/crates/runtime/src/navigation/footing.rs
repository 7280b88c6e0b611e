//! What the ground is like at a point, in one zone and in those that it runs on into.

use std::sync::Arc;

use engine_assets::{LoadMode, lim_tex};
use engine_base::space::{Footprint, Side};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_map::{Zone, ZoneId};
use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::stature::{BODY_RADIUS, CLIMBABLE};

/// Ground that rises less than this between any two samples is sure to be climbable all over.
const GENTLE_SLOPE: f64 = 1.05;
/// Ground must be a little gentler than the physics asks, since a way does not keep to the middles of cells.
const SAFELY_CLIMBABLE: f64 = CLIMBABLE + 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Footing {
    Firm,
    Steep,
    Blocked,
    Hole,
    /// There is no zone to be in here.
    Void,
}

/// What need not be asked of each point of an area.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    is_gentle: bool,
    is_free: bool,
    is_whole: bool,
    /// Whether it keeps clear of every side that cannot be crossed.
    is_inland: bool,
    /// About the least and the greatest height of its ground in the world, if that is gentle.
    pub heights: Option<[f64; 2]>,
}

impl Summary {
    pub fn is_firm_all_over(&self) -> bool {
        self.is_gentle && self.is_free && self.is_whole && self.is_inland
    }
}

struct ZoneGround {
    zone: Arc<Zone>,
    ground: Ground,
    footprint: Footprint,
    is_linked: [bool; 4],
}

impl ZoneGround {
    fn of(level: &Level, zone: &Arc<Zone>) -> Option<Self> {
        let ground = level.ground(zone, LoadMode::Wait)?;
        let is_linked = Side::ALL.map(|side| level.map.neighbor(zone, side).is_some());
        Some(Self { footprint: ground.footprint.moved(zone.centre().xz()), zone: zone.clone(), ground, is_linked })
    }

    fn past(&self, side: Side, point: DVec2) -> f64 {
        (point - self.footprint.middle_of(side)).dot(side.outward())
    }

    fn is_at_a_closed_side(&self, point: DVec2) -> bool {
        Side::ALL
            .into_iter()
            .zip(self.is_linked)
            .any(|(side, is_linked)| !is_linked && self.past(side, point) > -BODY_RADIUS)
    }
}

/// The ground of one zone, which comes first, and of those around it that have been asked about.
pub struct Land<'a> {
    level: &'a Level,
    zones: Vec<ZoneGround>,
}

impl<'a> Land<'a> {
    pub fn new(level: &'a Level, zone: &Arc<Zone>) -> Option<Self> {
        Some(Self { level, zones: vec![ZoneGround::of(level, zone)?] })
    }

    /// The index of the zone that a walker from the first would be in at a point, where zones lie against each other.
    fn zone_at(&mut self, point: DVec2) -> Option<usize> {
        const MOST_CROSSINGS: usize = 8;
        let mut index = 0;
        for _ in 0..MOST_CROSSINGS {
            let here = &self.zones[index];
            let Some(side) = Side::ALL.into_iter().find(|side| here.past(*side, point) > 0.0) else {
                return Some(index);
            };
            let footprint = here.footprint;
            let neighbor = self.level.map.neighbor(&here.zone, side)?;
            index = match self.zones.iter().position(|known| known.zone.id() == neighbor.id()) {
                Some(known) => known,
                None => {
                    self.zones.push(ZoneGround::of(self.level, neighbor)?);
                    self.zones.len() - 1
                }
            };
            if !footprint.touches(&self.zones[index].footprint, side) {
                return None;
            }
        }
        None
    }

    pub fn zone_id_at(&mut self, point: DVec2) -> Option<ZoneId> {
        self.zone_at(point).map(|index| self.zones[index].zone.id())
    }

    /// The footing at a point of an area that has some summary, and the height in the world of the ground's surface.
    pub fn footing(&mut self, point: DVec2, summary: Summary) -> (Footing, f64) {
        const VOID: (Footing, f64) = (Footing::Void, 0.0);
        let is_own = self.zones[0].footprint.contains(point);
        let summary = if is_own { summary } else { Summary::default() };
        let Some(index) = (if is_own { Some(0) } else { self.zone_at(point) }) else { return VOID };
        let own = &self.zones[index];
        let at = point - own.zone.centre().xz();
        let Some(height) = own.ground.height(at) else { return VOID };
        let footing = if !summary.is_inland && own.is_at_a_closed_side(point) {
            Footing::Void
        } else if !summary.is_whole && own.ground.is_hole(at) {
            Footing::Hole
        } else if !summary.is_free && own.ground.is_blocked(at) {
            Footing::Blocked
        } else if !summary.is_gentle && own.ground.up(at).is_some_and(|up| up.y < SAFELY_CLIMBABLE) {
            Footing::Steep
        } else {
            Footing::Firm
        };
        (footing, height + own.zone.centre().y)
    }

    pub fn normal(&mut self, point: DVec2) -> Option<DVec3> {
        let index = self.zone_at(point)?;
        self.zones[index].ground.up(point - self.zones[index].zone.centre().xz())
    }

    /// Looks over the part of an area that is in the first zone.
    pub fn summary(&self, area: Footprint) -> Summary {
        let own = &self.zones[0];
        let area = Footprint { min: area.min.max(own.footprint.min), max: area.max.min(own.footprint.max) };
        if area.size().min_element() <= 0.0 {
            return Summary::default();
        }
        let local = area.moved(-own.zone.centre().xz());
        let heights = heights_if_gentle(&own.ground, local);
        Summary {
            is_gentle: heights.is_some(),
            is_free: !has_limits_in(&own.ground, local),
            is_whole: !own.ground.has_hole_in(local),
            is_inland: !own.is_at_a_closed_side(area.min) && !own.is_at_a_closed_side(area.max),
            heights: heights.map(|range| range.map(|height| height + own.zone.centre().y)),
        }
    }
}

fn has_limits_in(ground: &Ground, area: Footprint) -> bool {
    let Some(image) = &ground.lim_tex else { return false };
    let last = (image.size() - 1).as_dvec2();
    let [from, to] = [area.min, area.max].map(|corner| ground.place_on_image(corner) * last);
    let pixels = [from.floor(), to.ceil()].map(|corner| corner.clamp(DVec2::ZERO, last).as_uvec2());
    image.region(pixels).into_iter().any(lim_tex::blocks)
}

/// The lowest and highest of some samples that are about as close as the ground's pixels, or `None` if any of it may be
/// too steep.
fn heights_if_gentle(ground: &Ground, area: Footprint) -> Option<[f64; 2]> {
    let pixel = ground.cells().map_or(DVec2::ONE, |cells| ground.footprint.size() / cells.as_dvec2());
    let counts = (area.size() / pixel.clamp(DVec2::splat(0.25), DVec2::ONE)).ceil().max(DVec2::ONE);
    let spacing = area.size() / counts;
    let mut lowest = f64::INFINITY;
    let mut highest = f64::NEG_INFINITY;
    let mut row_before: Vec<f64> = Vec::new();
    for z in 0..=counts.y as u32 {
        let height = |x: u32| ground.height(area.min + spacing * DVec2::new(x.into(), z.into()));
        let row: Vec<f64> = (0..=counts.x as u32).map(height).collect::<Option<_>>()?;
        for (near, far) in row_before.windows(2).zip(row.windows(2)) {
            let along = (near[1] - near[0]).abs().max((far[1] - far[0]).abs());
            let across = (far[0] - near[0]).abs().max((far[1] - near[1]).abs());
            if (DVec2::new(along, across) / spacing).length_squared() > GENTLE_SLOPE * GENTLE_SLOPE {
                return None;
            }
        }
        lowest = row.iter().copied().fold(lowest, f64::min);
        highest = row.iter().copied().fold(highest, f64::max);
        row_before = row;
    }
    Some([lowest, highest])
}
