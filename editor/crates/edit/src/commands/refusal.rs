//! The checks and refusals that several commands share.

use std::sync::Arc;

use engine_level::prelude::*;
use engine_map::{EditError, Map, Zone, ZoneId};
use glam::DVec2;

/// The largest coordinate allowed. Past it, f64 has no digits left for the ground.
pub const FARTHEST: f64 = 1e9;

/// Refuses the edit in these words, unless a condition holds.
pub fn require(holds: bool, rule: &str) -> Result<(), EditError> {
    if holds { Ok(()) } else { Err(EditError::new(rule)) }
}

/// Refuses an empty list of points, and any point that is too far out.
pub fn check_points(points: &[DVec2]) -> Result<(), EditError> {
    require(!points.is_empty(), "it needs at least one point")?;
    require(
        points.iter().all(|point| point.abs().cmple(DVec2::splat(FARTHEST)).all()),
        "a point is further out than 1e9",
    )
}

/// Refuses any height that is too far out.
pub fn check_heights(heights: impl IntoIterator<Item = f64>) -> Result<(), EditError> {
    require(heights.into_iter().all(|height| height.abs() <= FARTHEST), "a height is further out than 1e9")
}

/// Finds a zone, and refuses if it is gone.
pub fn existing_zone(map: &Map, zone: ZoneId) -> Result<&Arc<Zone>, EditError> {
    map.zone(zone).ok_or_else(|| EditError::new("the zone is no longer in the map"))
}
