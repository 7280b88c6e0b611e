//! The keys that choose existing objects, and an axis or a pivot for moving them.

use editor_edit::commands::{About, middle_of};
use engine_level::Level;
use engine_map::ObjectId;
use engine_map::prelude::*;
use glam::DQuat;
use serde::Deserialize;

use super::error::OpError;
use super::line::{Line, read_one_or_many, read_value};
use super::lookup::{holder_of, object_at};

const TARGET_KEYS: &str = "`zone` and `index`, or else `objects`, or else `uids`";

#[derive(Debug, thiserror::Error)]
#[error("this op takes one object")]
struct NotOneObject;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    X,
    Y,
    Z,
}

/// Takes `zone` with one `index` or a list of them, or else `objects`, a list of zones and indices, or else `uids`.
pub fn take_targets(level: &Level, line: &mut Line) -> Result<Vec<ObjectId>, OpError> {
    if let Some(uids) = line.remove("uids") {
        let uids: Vec<String> = read_one_or_many("uids", uids)?;
        if uids.is_empty() || ["zone", "index", "objects"].iter().any(|key| line.has(key)) {
            return Err(OpError::Missing(TARGET_KEYS));
        }
        return uids.iter().map(|uid| holder_of(level, uid)).collect();
    }
    let places: Vec<(u32, usize)> = match ["zone", "index", "objects"].map(|key| line.remove(key)) {
        [Some(zone), Some(index), None] => {
            let zone = read_value("zone", zone)?;
            let indices = read_one_or_many("index", index)?;
            indices.into_iter().map(|index| (zone, index)).collect()
        }
        [None, None, Some(objects)] => read_value("objects", objects)?,
        _ => Vec::new(),
    };
    if places.is_empty() {
        return Err(OpError::Missing(TARGET_KEYS));
    }
    places.into_iter().map(|(zone, index)| object_at(level, zone, index)).collect()
}

/// Takes the keys that choose objects, for an op that acts on one.
pub fn take_target(level: &Level, line: &mut Line) -> Result<ObjectId, OpError> {
    match take_targets(level, line)?[..] {
        [only] => Ok(only),
        _ => Err(OpError::refused(NotOneObject)),
    }
}

/// The middle of several objects, or `None` if each is to turn or scale about its own origin.
pub fn shared_pivot(level: &Level, targets: &[ObjectId], own_origins: bool) -> Option<About> {
    let objects = level.map.outermost_among(level.map.objects(targets.iter().copied()));
    if own_origins || objects.len() == 1 {
        return None;
    }
    Some(About::Point(middle_of(&objects), DQuat::IDENTITY))
}
