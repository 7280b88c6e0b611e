//! Rounds computed numbers, so that the map's text stays readable.

/// Rounds to three decimals, which drops the noise of a mouse.
pub fn tidy(number: f64) -> f64 {
    (number * 1e3).round() / 1e3
}
