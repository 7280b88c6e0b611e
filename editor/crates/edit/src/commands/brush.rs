//! A round brush, and the line that it is drawn along.

use engine_level::terrain::noise::smoothstep;
use engine_map::{EditError, ZoneId};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::refusal::{FARTHEST, check_points, require};

/// The most times that a brush comes down in one stroke.
const MOST_DABS: f64 = 100_000.0;

/// The size and softness of a round brush.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Brush {
    pub radius: f64,
    /// How much one dab does, from 0 to 1.
    pub strength: f64,
    /// The share of the radius over which it fades out.
    pub falloff: f64,
}

/// Where a brush went.
#[derive(Clone, Debug, PartialEq)]
pub struct Trail {
    /// The zone that it began in, which decides the location where several lie in the same place.
    pub zone: ZoneId,
    pub brush: Brush,
    /// X and Z in the world. The same point again is the brush held still.
    pub points: Vec<DVec2>,
}

impl Default for Brush {
    fn default() -> Self {
        Self { radius: 8.0, strength: 0.4, falloff: 0.8 }
    }
}

impl Brush {
    /// How much the brush acts at a distance from its centre: from 1 in the middle to 0 at the rim.
    pub fn weight(&self, distance: f64) -> f64 {
        if distance > self.radius {
            0.0
        } else {
            smoothstep(distance, self.radius + 1e-9, self.radius * (1.0 - self.falloff))
        }
    }

    /// The distance from one dab to the next.
    pub fn spacing(&self) -> f64 {
        self.radius / 4.0
    }
}

impl Trail {
    /// Refuses a trail whose numbers are out of range.
    pub fn check(&self) -> Result<(), EditError> {
        let Brush { radius, strength, falloff } = self.brush;
        let length: f64 = self.segments().map(|[from, to]| from.distance(to)).sum();
        check_points(&self.points)?;
        require((0.01..=FARTHEST).contains(&radius), "the radius must be 0.01 or more")?;
        require((0.0..=1.0).contains(&strength), "the strength must be from 0 to 1")?;
        require((0.0..=1.0).contains(&falloff), "the falloff must be from 0 to 1")?;
        require(length / self.brush.spacing() <= MOST_DABS, "the stroke is too long for so small a brush")
    }

    /// The line that leads to each point. The first point's line has no length.
    pub(super) fn segments(&self) -> impl Iterator<Item = [DVec2; 2]> {
        (0..self.points.len()).map(|index| [self.points[index.saturating_sub(1)], self.points[index]])
    }

    /// Where the brush comes down, leaving out the way to the first so many points.
    pub(super) fn dabs(&self, done: usize) -> impl Iterator<Item = DVec2> {
        self.segments().skip(done).flat_map(|[from, to]| {
            let count = (from.distance(to) / self.brush.spacing()).round().max(1.0);
            (1..=count as u32).map(move |step| from.lerp(to, f64::from(step) / count))
        })
    }

    /// Whether it only adds points to an earlier trail.
    pub(super) fn carries_on_from(&self, earlier: &Self) -> bool {
        self.zone == earlier.zone && self.brush == earlier.brush && self.points.starts_with(&earlier.points)
    }
}
