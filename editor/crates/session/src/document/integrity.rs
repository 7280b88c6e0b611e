//! Telling a map that was damaged on disk from one that somebody edited.

use editor_versioning::git::has_markers;
use engine_map::Map;
use engine_map::prelude::*;

/// Why what a map's file holds is taken for an accident.
#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error("it has no zones")]
    NoZones,
    #[error("it ends in the middle of a zone, as a half-written file does")]
    Truncated,
    #[error("it has Git's conflict markers")]
    ConflictMarkers,
}

/// Refuses a map whose losses nobody meant. `saved` is what its file held before.
pub(super) fn ensure_whole(new: &Map, saved: &Map) -> Result<(), Damage> {
    match new.zones().last().and_then(|zone| zone.pages().last()) {
        None if !saved.zones().is_empty() => Err(Damage::NoZones),
        Some(last_page) if last_page.content.zone_closing.is_none() && new.object_count() < saved.object_count() => {
            Err(Damage::Truncated)
        }
        None | Some(_) => Ok(()),
    }
}

/// Refuses a map that has gained conflict markers. `saved` is what its file held before.
pub(super) fn ensure_no_new_markers(new: &Map, saved: &Map) -> Result<(), Damage> {
    if has_markers(new) && !has_markers(saved) { Err(Damage::ConflictMarkers) } else { Ok(()) }
}
