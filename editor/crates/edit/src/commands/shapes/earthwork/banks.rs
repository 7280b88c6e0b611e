//! Cuttings and embankments: how far the ground may be from a shape's height, at some distance from its edge.
//!
//! Each segment allows the ground to lie between two cones. The limits of many segments are simply the tightest, which
//! leaves no step between the legs of a hairpin, or wherever else the nearest segment changes.

use glam::DVec2;

use crate::shape::Segment;

/// The furthest that a bank goes beyond an edge.
pub const WIDEST_BANK: f64 = 40.0;
/// Over about this distance a bank curves away from the level.
const ROUNDING: f64 = 1.2;

/// A bank's rise for each unit that it goes out.
#[derive(Clone, Copy)]
pub struct Slope(f64);

/// The least and the greatest height that the ground may have.
#[derive(Clone, Copy)]
pub struct Limits {
    pub low: f64,
    pub high: f64,
}

impl Slope {
    pub fn of_degrees(degrees: f64) -> Self {
        Self(degrees.to_radians().tan())
    }

    /// How wide a bank must be to make up a difference of height. It is stepped, so that a small change leaves it alone.
    pub fn width_for(self, difference: f64) -> f64 {
        (5.0 + 2.4 * difference / self.0).ceil().min(WIDEST_BANK)
    }

    /// How far a bank of some width has risen at a distance from its edge. It steepens without limit towards its end, so
    /// that it meets even ground which is steeper than itself.
    #[inline]
    pub fn rise(self, beyond: f64, width: f64) -> f64 {
        if beyond >= width {
            return f64::INFINITY;
        }
        let beyond = beyond.max(0.0);
        self.0 * ((beyond * beyond + ROUNDING * ROUNDING).sqrt() - ROUNDING) / (1.0 - (beyond / width).powi(4))
    }
}

impl Limits {
    pub const NONE: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };

    /// The limits that some segments set at a point, and how far that is beyond their nearest edge. The ground is level
    /// for a `shoulder` beyond the edges.
    pub fn of<'a>(
        segments: impl Iterator<Item = &'a Segment>,
        point: DVec2,
        slope: Slope,
        shoulder: f64,
    ) -> (Self, f64) {
        let mut limits = Self::NONE;
        let mut nearest = f64::INFINITY;
        for segment in segments {
            let (distance, station) = segment.nearest(point);
            let beyond = distance - station.half_width;
            nearest = nearest.min(beyond);
            let rise = slope.rise(beyond - shoulder, station.bank_width - shoulder);
            limits.low = limits.low.max(station.height - rise);
            limits.high = limits.high.min(station.height + rise);
        }
        (limits, nearest)
    }

    /// Brings a height within them, and rounds off the bank's far edge. Limits that cross meet halfway.
    pub fn apply(self, height: f64) -> f64 {
        let room = self.high - self.low;
        match room {
            f64::INFINITY => height,
            ..=0.0 => self.low.midpoint(self.high),
            _ => -soft_min(-soft_min(height, self.high, room / 4.0), -self.low, room / 4.0),
        }
    }
}

/// The lesser of two numbers, with the corner rounded where they are within `softness` of each other.
pub fn soft_min(one: f64, other: f64, softness: f64) -> f64 {
    let softness = softness.min(2.0);
    let overlap = (softness - (one - other).abs()).max(0.0);
    if overlap > 0.0 { one.min(other) - overlap * overlap / (4.0 * softness) } else { one.min(other) }
}
