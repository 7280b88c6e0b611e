//! Rounds computed numbers, so that the map's text stays readable.

use glam::DVec3;

/// Rounds to three decimals, which drops the noise of a mouse.
pub fn tidy(number: f64) -> f64 {
    (number * 1e3).round() / 1e3
}

/// Rounds to the six decimals that a map holds.
pub fn to_six_decimals(vector: DVec3) -> DVec3 {
    (vector * 1e6).round() / 1e6
}
