//! Finds the zones, sides and objects that a line names.

use editor_edit::commands::{Survey, tidy};
use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{ObjectId, Uid, Zone, ZoneId};
use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::Deserialize;

use super::error::OpError;
use super::line::{Line, read_one_or_many};

/// A side of a zone, as scripts spell it.
#[derive(Clone, Copy, Deserialize)]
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

/// Reads an id that a line may give.
pub fn read_uid(text: Option<String>) -> Result<Option<Uid>, OpError> {
    text.map(|text| text.parse().map_err(OpError::refused)).transpose()
}

/// The object that has an id.
pub fn holder_of(level: &Level, uid: &str) -> Result<ObjectId, OpError> {
    let uid: Uid = uid.parse().map_err(OpError::refused)?;
    level.map.holder(&uid).map(|holder| holder.id()).ok_or(OpError::NoSuchId(uid))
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

/// Takes `zone`, which is one number or a list of them.
pub fn take_zones(level: &Level, line: &mut Line) -> Result<Vec<ZoneId>, OpError> {
    let given = line.remove("zone").ok_or(OpError::Missing("`zone`: a number, or a list of them"))?;
    let numbers: Vec<u32> = read_one_or_many("zone", given)?;
    numbers.into_iter().map(|number| zone_id(level, number)).collect()
}

/// Refuses a list of zones that does not hold exactly one.
pub fn only_zone(zones: &[ZoneId]) -> Result<ZoneId, OpError> {
    match zones {
        [zone] => Ok(*zone),
        _ => Err(OpError::refused(NotOneZone)),
    }
}
