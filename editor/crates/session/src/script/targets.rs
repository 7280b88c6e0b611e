//! The keys that choose existing objects, and an axis or a pivot for moving them.

use editor_edit::commands::{About, middle_of};
use engine_level::Level;
use engine_map::ObjectId;
use engine_map::prelude::*;
use glam::DQuat;
use schemars::JsonSchema;
use serde::Deserialize;

use super::error::OpError;
use super::line::Line;
use super::lookup::{holder_of, object_at};
use super::values::{Id, OneOrMany};

const TARGET_KEYS: &str = "`zone` and `index`, or else `objects`, or else `uids`";

#[derive(Debug, thiserror::Error)]
#[error("this op takes one object")]
struct NotOneObject;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    X,
    Y,
    Z,
}

/// `zone` with `index`, or else `objects`, or else `uids`.
#[derive(Deserialize, JsonSchema)]
#[schemars(extend("oneOf" = [
    { "required": ["zone", "index"] }, { "required": ["objects"] }, { "required": ["uids"] }
]))]
pub struct TargetKeys {
    /// The number of the zone in which `index` counts.
    zone: Option<u32>,
    /// The object's place in its zone's draw list, from 0, or a list of places.
    index: Option<OneOrMany<usize>>,
    /// The objects, each as its zone and its index.
    objects: Option<Vec<(u32, usize)>>,
    /// The ids of the objects. A group brings its members.
    uids: Option<OneOrMany<Id>>,
}

/// Takes the [`TargetKeys`], and finds their objects.
pub fn take_targets(level: &Level, line: &mut Line) -> Result<Vec<ObjectId>, OpError> {
    let TargetKeys { zone, index, objects, uids } = line.take()?;
    let targets: Result<Vec<_>, _> = match (zone, index, objects, uids) {
        (Some(zone), Some(indices), None, None) => {
            indices.0.into_iter().map(|index| object_at(level, zone, index)).collect()
        }
        (None, None, Some(places), None) => {
            places.into_iter().map(|(zone, index)| object_at(level, zone, index)).collect()
        }
        (None, None, None, Some(uids)) => uids.0.iter().map(|uid| holder_of(level, uid)).collect(),
        _ => Ok(Vec::new()),
    };
    let targets = targets?;
    if targets.is_empty() { Err(OpError::Missing(TARGET_KEYS)) } else { Ok(targets) }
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
