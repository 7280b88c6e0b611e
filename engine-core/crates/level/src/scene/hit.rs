//! The result of picking.

use std::cmp::Ordering;

use engine_map::{ObjectId, ZoneId};
use glam::DVec3;

/// Where a ray met something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub zone: ZoneId,
    /// The object, or `None` for the ground.
    pub object: Option<ObjectId>,
    pub distance: f64,
    pub point: DVec3,
}

impl Hit {
    /// Puts the nearer first. Of two in one place, an object comes before the ground, and the older before the newer.
    pub(super) fn order(&self, other: &Self) -> Ordering {
        let tie_break = |hit: &Self| (hit.object.is_none(), hit.object);
        self.distance.total_cmp(&other.distance).then(tie_break(self).cmp(&tie_break(other)))
    }
}
