//! Keeps the edges of neighbouring zones together, whatever their resolutions, ranges and depths.
//!
//! Of two edges the coarser leads, since the finer can follow it. The corners are welded first, and then each pair of
//! edges between its corners. The result depends only on what each canvas was and what is wanted of it, so it can be
//! worked out again after every dab. An edge that was open is left open.

mod corners;
mod depth;
mod edge;
mod join;

use engine_base::space::Side;
use engine_map::{Map, ZoneId};

use super::canvas::Canvas;
use crate::commands::edit::Precision;
use join::Join;

pub use join::SEAM;

/// Closes the edges between canvases. `is_forced` names those to close even if they were open, each by a zone, its
/// side and the zone beyond.
pub fn weld(
    canvases: &mut [Canvas],
    map: &Map,
    precision: Precision,
    is_forced: &dyn Fn(ZoneId, Side, ZoneId) -> bool,
) {
    let mut joins = Join::find_all(canvases, map, is_forced);
    // A corner in the middle of a longer edge gets its height from that, and must have it for its other edge.
    joins.sort_by_key(|join| join.shared_corners().count());
    corners::weld_corners(canvases, &joins);
    for join in &joins {
        if precision == Precision::Exact || join.lead.is_touched(canvases) || join.follower.is_touched(canvases) {
            join.weld(canvases);
        }
    }
}
