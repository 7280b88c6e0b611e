//! Finds the zones, sides and objects that a line names.

use editor_edit::commands::{Survey, tidy};
use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{ObjectId, Zone, ZoneId};
use glam::{DVec2, DVec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::Deserialize;

use super::error::OpError;
use super::line::Line;
use super::values::{Id, OneOrMany};

/// A side of a zone, as scripts spell it.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SideName {
    Left,
    Top,
    Right,
    Bottom,
}

impl From<SideName> for Side {
    fn from(name: SideName) -> Self {
        Self::ALL[name as usize]
    }
}

#[derive(Debug, thiserror::Error)]
#[error("`zone` must be one number for this op")]
struct NotOneZone;

pub fn zone_numbered(level: &Level, number: u32) -> Result<&Zone, OpError> {
    match level.map.zone_numbered(number) {
        Some(zone) => Ok(zone),
        None => Err(OpError::NoSuchZone(number)),
    }
}

pub fn zone_id(level: &Level, number: u32) -> Result<ZoneId, OpError> {
    Ok(zone_numbered(level, number)?.id())
}

/// The object at an index of a zone's draw list.
pub fn object_at(level: &Level, zone_number: u32, index: usize) -> Result<ObjectId, OpError> {
    let zone = zone_numbered(level, zone_number)?;
    match zone.object(index) {
        Some(object) => Ok(object.id()),
        None => Err(OpError::NoSuchObject { zone: zone_number, index, count: zone.object_count() }),
    }
}

/// The object that has an id.
pub fn holder_of(level: &Level, Id(uid): &Id) -> Result<ObjectId, OpError> {
    level.map.holder(uid).map(|holder| holder.id()).ok_or_else(|| OpError::NoSuchId(uid.clone()))
}

/// The zone under a point of the world, and the position of the ground there in that zone.
pub fn on_the_ground(level: &Level, at: DVec2) -> Result<(&Zone, DVec3), OpError> {
    let zone = level.likely_zone_at(at).ok_or_else(|| OpError::refused(NoPlace::OffTheMap))?;
    let pos = (at - zone.centre().xz()).extend(0.0).xzy();
    let height = Survey::new(level).height(zone, pos).map_err(OpError::refused)?;
    let height = height.ok_or_else(|| OpError::refused(NoPlace::NoGround))?;
    Ok((zone, pos.with_y(tidy(height))))
}

/// The zone with a number, or else the one under a point of the world.
pub fn zone_under(level: &Level, number: Option<u32>, at: DVec2) -> Result<ZoneId, OpError> {
    match number {
        Some(number) => zone_id(level, number),
        None => level.likely_zone_at(at).map(|zone| zone.id()).ok_or_else(|| OpError::refused(NoPlace::NoZone(at))),
    }
}

#[derive(Debug, thiserror::Error)]
enum NoPlace {
    #[error("{0} does not lie on a zone")]
    NoZone(DVec2),
    #[error("`at` does not lie on a zone")]
    OffTheMap,
    #[error("there is no ground at `at`")]
    NoGround,
}

#[derive(Deserialize, JsonSchema)]
pub struct ZoneKeys {
    /// The number of a zone, or a list of them.
    zone: OneOrMany<u32>,
}

/// Takes the [`ZoneKeys`], and finds their zones.
pub fn take_zones(level: &Level, line: &mut Line) -> Result<Vec<ZoneId>, OpError> {
    let keys: ZoneKeys = line.take()?;
    keys.zone.0.into_iter().map(|number| zone_id(level, number)).collect()
}

/// Takes the [`ZoneKeys`], for an op that acts on one zone.
pub fn take_zone(level: &Level, line: &mut Line) -> Result<ZoneId, OpError> {
    match take_zones(level, line)?[..] {
        [only] => Ok(only),
        _ => Err(OpError::refused(NotOneZone)),
    }
}
