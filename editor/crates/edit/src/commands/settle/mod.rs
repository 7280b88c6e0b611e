//! What follows from any edit to objects that are related to others.
//!
//! An edit only drafts what it is about. These steps then look at what has changed, and so keep the invariants for
//! every kind of edit at once: no group is bent, no reference dangles, what was done to an instance is an override,
//! and no location loses its environment.

mod environments;
mod groups;
mod references;

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Draft, EditError};

use super::prefab_links::{Templates, overrides};
use super::relations::placing::ZoneAt;
use super::warning::Warning;

/// Which of the steps an edit needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Settling {
    All,
    /// Only what can be seen, for a preview.
    Members,
    /// The edit has itself placed every member, and made instances follow their prefabs.
    References,
}

/// Completes a draft of a level, and gives what the designer should know of that.
pub fn settle(
    draft: &mut Draft<'_>,
    level: &Level,
    settling: Settling,
    zone_at: ZoneAt<'_>,
) -> Result<Vec<Warning>, EditError> {
    if draft.is_verbatim() {
        return Ok(Vec::new());
    }
    environments::follow_locations(draft, &level.map)?;
    if !draft.map().has_related_changes_since(&level.map) {
        return Ok(Vec::new());
    }
    if settling != Settling::References {
        groups::carry_members(draft, level, zone_at)?;
    }
    if settling == Settling::Members {
        return Ok(Vec::new());
    }
    if settling == Settling::All {
        groups::keep_those_of_removed_zones(draft, level)?;
        groups::remove_emptied(draft, level)?;
    }
    let warnings = references::follow_ids(draft, &level.map)?;
    if settling == Settling::All && !level.map.relations().instances.is_empty() {
        overrides::record(draft, &level.map, &Templates::of(level))?;
    }
    Ok(warnings)
}
