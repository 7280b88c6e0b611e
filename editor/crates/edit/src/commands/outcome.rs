//! What an edit of zones or of the land adds to a plan, beside its text.

use std::sync::Arc;

use engine_assets::Raster;
use engine_map::ZoneId;

use super::Command;

/// A warning, and the edit that would put it right.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub warning: String,
    pub button: String,
    pub command: Command,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub label: String,
    pub images: Vec<(String, Arc<Raster>)>,
    pub new_zone: Option<ZoneId>,
    pub warnings: Vec<String>,
    pub offers: Vec<Offer>,
}
