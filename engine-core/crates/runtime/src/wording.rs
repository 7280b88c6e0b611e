//! How messages give a place.

use glam::{DVec2, DVec3};

/// A point in whole units, such as "4, 0, -12".
pub fn point(point: DVec3) -> String {
    whole_units(&point.to_array())
}

/// An X and a Z in whole units, such as "4, -12".
pub fn ground_point(point: DVec2) -> String {
    whole_units(&point.to_array())
}

fn whole_units(coordinates: &[f64]) -> String {
    // Adding zero turns -0 into 0.
    let rounded: Vec<_> = coordinates.iter().map(|coordinate| (coordinate.round() + 0.0).to_string()).collect();
    rounded.join(", ")
}
