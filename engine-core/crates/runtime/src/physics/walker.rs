//! Walking over the ground: stopped by limits and unlinked sides, and crossing into neighbours.

use std::sync::Arc;

use engine_assets::LoadMode;
use engine_base::space::{Footprint, Side};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_map::Zone;
use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::stature::BODY_RADIUS;

const LONGEST_STRIDE: f64 = 0.1;

/// Somebody's feet on the ground of a zone.
#[derive(Clone)]
pub struct Walker {
    zone: Arc<Zone>,
    ground: Ground,
    /// Their position, relative to the zone's centre.
    feet: DVec3,
}

impl Walker {
    /// Stands at a point of a zone, relative to its centre. `None` where there is no ground.
    pub fn at(level: &Level, zone: &Arc<Zone>, at: DVec2) -> Option<Self> {
        Self::on(zone.clone(), level.ground(zone, LoadMode::Wait)?, at)
    }

    /// Many places to stand in a zone where the ground is neither blocked nor cut away, from the nearest to `wanted`
    /// outwards.
    pub fn near(zone: &Arc<Zone>, ground: Ground, wanted: DVec2) -> impl Iterator<Item = Self> {
        const SAMPLES: u32 = 64;
        const GOLDEN_ANGLE: f64 = 2.4;
        const SPIRAL_SPACING: f64 = 0.6;
        let Footprint { min, max } = ground.footprint;
        let sample =
            |index| (DVec2::new(f64::from(index % SAMPLES), f64::from(index / SAMPLES)) + 0.5) / f64::from(SAMPLES);
        let mut points: Vec<_> = (0..SAMPLES * SAMPLES).map(|index| min + (max - min) * sample(index)).collect();
        // In a large zone the points of that grid lie far apart, so a spiral adds close ones.
        let close = (0..SAMPLES * 4).map(|index| {
            wanted + DVec2::from_angle(f64::from(index) * GOLDEN_ANGLE) * f64::from(index).sqrt() * SPIRAL_SPACING
        });
        points.extend(close.filter(|point| ground.footprint.contains(*point)));
        points.sort_by(|left, right| left.distance_squared(wanted).total_cmp(&right.distance_squared(wanted)));
        let walkers = points.into_iter().filter_map(move |at| Self::on(zone.clone(), ground.clone(), at));
        walkers.filter(|walker| !walker.is_on_blocked_ground() && !walker.is_over_hole())
    }

    fn on(zone: Arc<Zone>, ground: Ground, at: DVec2) -> Option<Self> {
        Some(Self { feet: at.extend(ground.height(at)?).xzy(), zone, ground })
    }

    pub fn zone(&self) -> &Arc<Zone> {
        &self.zone
    }

    /// Where the feet are in the world.
    pub fn position(&self) -> DVec3 {
        self.zone.centre() + self.feet
    }

    pub fn ground_normal(&self) -> Option<DVec3> {
        self.ground.up(self.feet.xz())
    }

    /// Goes as far along X and Z as it may, sliding along whatever stops it. Gives how far links have moved it
    /// besides, to zones that do not lie against the side that it left by.
    pub fn walk(&mut self, level: &Level, by: DVec2, is_blocked: &dyn Fn(&Self) -> bool) -> DVec3 {
        let mut teleported_by = DVec3::ZERO;
        // Strides are short enough not to step over a blocked pixel.
        let cells = self.ground.lim_tex.as_ref().map_or(DVec2::ONE, |image| image.cells().as_dvec2());
        let longest = ((self.ground.footprint.size() / cells).min_element() / 2.0).min(LONGEST_STRIDE);
        let strides = (by.length() / longest).ceil().min(1e4);
        for _ in 0..strides as u32 {
            // It moves along one axis at a time, which also keeps it from slipping between two pixels that meet at a
            // corner.
            for axis in [DVec2::X, DVec2::Y] {
                let stride = by * axis / strides;
                let Some(next) = self.after_stride(level, stride) else { continue };
                // One who starts on blocked ground may walk off it.
                if is_blocked(&next) && !is_blocked(self) {
                    continue;
                }
                let jump = next.position() - self.position() - stride.extend(0.0).xzy();
                if jump.xz().length() > 0.1 {
                    teleported_by += jump;
                }
                *self = next;
            }
        }
        teleported_by
    }

    /// Where one stride along X or Z ends, whether or not that is blocked. `None` at an unlinked side, or off the
    /// ground.
    pub fn after_stride(&self, level: &Level, stride: DVec2) -> Option<Self> {
        let side = Side::ALL.into_iter().find(|side| side.outward().dot(stride) > 0.0)?;
        let to = self.feet.xz() + stride;
        let past_edge = (to - self.ground.footprint.middle_of(side)).dot(side.outward());
        match level.map.neighbor(&self.zone, side) {
            None if past_edge > -BODY_RADIUS => None,
            Some(neighbor) if past_edge > 0.0 => self.entering(level, neighbor, side, to, past_edge),
            _ => Self::on(self.zone.clone(), self.ground.clone(), to),
        }
    }

    pub fn is_on_blocked_ground(&self) -> bool {
        self.ground.is_blocked(self.feet.xz())
    }

    /// Whether the ground is cut away here. The walker then only marks where its surface would be.
    pub fn is_over_hole(&self) -> bool {
        self.ground.is_hole(self.feet.xz())
    }

    pub fn has_hole_within(&self, distance: f64) -> bool {
        self.ground.has_hole_in(Footprint::centred(DVec2::splat(2.0 * distance)).moved(self.feet.xz()))
    }

    /// Enters a neighbour at its opposite side, wherever it lies.
    fn entering(&self, level: &Level, neighbor: &Arc<Zone>, side: Side, to: DVec2, past_edge: f64) -> Option<Self> {
        let ground = level.ground(neighbor, LoadMode::Wait)?;
        let shift = (self.zone.centre() - neighbor.centre()).xz();
        let entrance = entrance(self.ground.footprint.moved(shift), ground.footprint, side, to + shift);
        Self::on(neighbor.clone(), ground, entrance + side.outward() * past_edge)
    }
}

/// Where one who leaves a footprint at a point of one side comes onto the opposite side of another: straight on if that
/// is there, else in proportion.
pub fn entrance(from: Footprint, to: Footprint, side: Side, point: DVec2) -> DVec2 {
    let along = side.along();
    let half_width = |footprint: Footprint| footprint.size().dot(along) / 2.0;
    let middle = to.middle_of(side.opposite());
    let straight_on = (point - middle).dot(along);
    if straight_on.abs() <= half_width(to) {
        middle + along * straight_on
    } else {
        middle + along * (point - from.centre()).dot(along) / half_width(from) * half_width(to)
    }
}
