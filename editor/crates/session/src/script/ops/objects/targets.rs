//! The keys that choose existing objects, and an axis or a pivot for moving them.

use editor_edit::commands::{About, middle_of};
use engine_level::Level;
use engine_map::ObjectId;
use glam::DQuat;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::{Line, read_one_or_many, read_value};
use crate::script::lookup::object_at;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    X,
    Y,
    Z,
}

/// Takes `zone` with one `index` or a list of them, or else `objects`, a list of zones and indices.
pub fn take_targets(level: &Level, line: &mut Line) -> Result<Vec<ObjectId>, OpError> {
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
        return Err(OpError::Missing("`zone` and `index`, or else `objects`"));
    }
    places.into_iter().map(|(zone, index)| object_at(level, zone, index)).collect()
}

/// The middle of several objects, or `None` if each is to turn or scale about its own origin.
pub fn shared_pivot(level: &Level, targets: &[ObjectId], own_origins: bool) -> Option<About> {
    let objects = level.map.objects(targets.iter().copied());
    if own_origins || objects.len() == 1 {
        return None;
    }
    Some(About::Point(middle_of(&objects), DQuat::IDENTITY))
}
