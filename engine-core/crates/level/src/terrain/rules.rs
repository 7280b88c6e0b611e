//! How far a project's rule holds at a point. The renderer's blend.wgsl does the same with the same bands.

use engine_map::project::GroundRule;
use glam::Vec3;

/// Further than any slope or height, for a band that is open at one end.
const OPEN: f32 = 1e7;
/// Over how many degrees, units of altitude and units of shore a rule fades out, to each side of its limit.
const SOFTNESS: Vec3 = Vec3::new(4.0, 3.0, 0.35);
/// How far the noise of the ground moves each limit.
const JITTER: Vec3 = Vec3::new(14.0, 12.0, 1.0);

/// The limits of a rule on the slope in degrees, the height in the world, and the height above the zone's centre.
#[derive(Clone, Copy, PartialEq)]
pub struct Bands {
    pub least: Vec3,
    pub most: Vec3,
}

impl Bands {
    pub fn of(rule: &GroundRule) -> Self {
        let band = |limits: Option<[f64; 2]>| limits.map_or([-OPEN, OPEN], |limits| limits.map(|limit| limit as f32));
        let [gentlest, steepest] = band(rule.slope);
        let [lowest, highest] = band(rule.altitude);
        Self {
            least: Vec3::new(if gentlest > 0.0 { gentlest } else { -OPEN }, lowest, -OPEN),
            most: Vec3::new(
                if steepest < 90.0 { steepest } else { OPEN },
                highest,
                rule.shore.map_or(OPEN, |shore| shore as f32),
            ),
        }
    }

    /// From 0 to 1, for ground with these three values. `noise` is about 0 on average.
    pub fn share(&self, values: Vec3, noise: f32) -> f32 {
        let values = values + JITTER * noise;
        let inside = (values - self.least).min(self.most - values) / (2.0 * SOFTNESS) + 0.5;
        inside.clamp(Vec3::ZERO, Vec3::ONE).element_product()
    }
}
