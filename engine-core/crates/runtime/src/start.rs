//! Where the player starts.

use std::sync::Arc;

use engine_assets::LoadMode;
use engine_base::space::{Side, Transform};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_map::{ImageRole, Object, Zone, ZoneId};
use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::behaviours::stock::player_start::player_start;
use crate::physics::{Body, Solids, Walker};
use crate::stature::BODY_HEIGHT;
use crate::wiring::Destination;

/// The most places that are tried for one that has nothing solid on it.
const MAX_CANDIDATES: usize = 200;

/// Where the player starts. The default is the map's first `player_start` object, or else the middle of its first zone.
/// For another, set the fields of `Start::default()`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Start {
    /// In this zone, on the open ground nearest to `at`, or else to its `player_start` or its middle.
    pub zone: Option<ZoneId>,
    /// X and Z in the world. With no `zone`, the player starts exactly here.
    pub at: Option<DVec2>,
    /// Radians to the right of +Z. A `player_start` has its own.
    pub yaw: f64,
}

/// Why play could not start.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The map has no zone, or not the one asked for.
    #[error("there is no zone to play in")]
    NoZone,
    /// No zone has ground under this point.
    #[error("no zone has ground at {}, {}", .0.x, .0.y)]
    NoGround(DVec2),
    /// All of this zone is blocked.
    #[error("{0} has no free ground to stand on")]
    AllBlocked(String),
    /// The ground there cannot be read. The text names the file and the cause.
    #[error("{0}")]
    UnknownGround(String),
}

/// Where a [`Start`] puts the player.
pub(crate) struct SpawnPoint {
    /// The places that it may mean, the best first. There is at least one.
    pub candidates: Vec<Walker>,
    /// Which way to face, if the map says.
    pub yaw: Option<f64>,
    /// The height in the world to start at, if the map has that above the ground or in a cave.
    pub height: Option<f64>,
}

impl SpawnPoint {
    /// Where a portal, a teleport or a checkpoint puts the player.
    pub fn of(level: &Level, destination: Destination) -> Result<Self, StartError> {
        match destination {
            Destination::InZone(number, at) => {
                in_zone(level, level.map.zone_numbered(number).ok_or(StartError::NoZone)?, at)
            }
            Destination::AtObject(id) => at_object(level, &level.map.object(id).ok_or(StartError::NoZone)?),
        }
    }

    /// The body at the first of its places.
    pub fn first_body(&self) -> Body {
        let walker = self.candidates[0].clone();
        let Some(height) = self.height else { return Body::on(walker) };
        let mut body = Body::at_height(walker, height, true);
        body.vertical_speed = Some(0.0);
        body
    }

    /// The body at the first of its places that has nothing solid on it or over it. `None` if there is none, or if an
    /// object gave the place, which may be indoors on purpose.
    pub fn body_in_the_open(&self, solids: &impl Solids) -> Option<Body> {
        let mut bodies = self.candidates.iter().cloned().map(Body::on);
        if self.yaw.is_some() { None } else { bodies.find(|body| body.is_in_the_open(solids)) }
    }
}

fn ground_to_stand_on(level: &Level, zone: &Zone) -> Result<Ground, StartError> {
    let ground = level.ground(zone, LoadMode::Wait).ok_or(StartError::NoZone)?;
    ground.require_known().map_err(|unknown| StartError::UnknownGround(unknown.to_string()))?;
    Ok(ground)
}

impl Start {
    pub(crate) fn resolve(&self, level: &Level) -> Result<SpawnPoint, StartError> {
        let zones = level.map.zones();
        let zone = match (self.zone, self.at) {
            (Some(id), _) => level.map.zone(id),
            (None, None) => zones.iter().find(|zone| player_start(level, zone).is_some()).or(zones.first()),
            (None, Some(at)) => return exactly_at(level, at),
        };
        let zone = zone.ok_or(StartError::NoZone)?;
        in_zone(level, zone, self.at.map(|at| at - zone.centre().xz()))
    }
}

fn exactly_at(level: &Level, at: DVec2) -> Result<SpawnPoint, StartError> {
    let zone = level.likely_zone_at(at).ok_or(StartError::NoGround(at))?;
    ground_to_stand_on(level, zone)?;
    let walker = Walker::at(level, zone, at - zone.centre().xz()).ok_or(StartError::NoGround(at))?;
    Ok(SpawnPoint { candidates: vec![walker], yaw: None, height: None })
}

/// Near a point that counts from the zone's centre, or else near its `player_start` or its middle.
fn in_zone(level: &Level, zone: &Arc<Zone>, at: Option<DVec2>) -> Result<SpawnPoint, StartError> {
    // A program that is launched from the editor is only told the place, so a marker right there counts too.
    let marker = player_start(level, zone)
        .map(|object| object.transform())
        .filter(|marker| at.is_none_or(|at| at.distance(marker.pos.xz()) < 0.05));
    around(level, zone, at, marker)
}

/// At an object, in whichever zone of its location that is over.
fn at_object(level: &Level, object: &Object<'_>) -> Result<SpawnPoint, StartError> {
    let transform = object.world_transform();
    let own = level.map.zone(object.zone().id()).ok_or(StartError::NoZone)?;
    let location = level.map.location_of(own.id()).map(|location| location.zones()).unwrap_or_default();
    let is_under = |zone: &&Arc<Zone>| level.footprint(zone).is_some_and(|own| own.contains(transform.pos.xz()));
    let zone = std::iter::once(own).chain(&level.map.zones()[location]).find(is_under);
    let zone = zone.ok_or(StartError::NoGround(transform.pos.xz()))?;
    around(level, zone, None, Some(Transform { pos: transform.pos - zone.centre(), ..transform }))
}

/// Near a point or a marker, both of which count from the zone's centre, or else near its middle.
fn around(
    level: &Level,
    zone: &Arc<Zone>,
    at: Option<DVec2>,
    marker: Option<Transform>,
) -> Result<SpawnPoint, StartError> {
    let ground = ground_to_stand_on(level, zone)?;
    let wanted = at.or(marker.map(|marker| marker.pos.xz())).unwrap_or(ground.footprint.centre());

    let mut spawn_point = SpawnPoint { candidates: Vec::new(), yaw: None, height: None };
    if let Some(marker) = marker {
        // Models face -Z.
        let ahead = level.project.rotation_order.rotation(marker.rotate) * DVec3::NEG_Z;
        spawn_point.yaw = Some(ahead.x.atan2(ahead.z));
        let clearance = ground.height(wanted).map_or(0.0, |surface| marker.pos.y - surface);
        let is_in_cave = clearance < -BODY_HEIGHT && has_holes_nearby(level, zone);
        if clearance > 0.5 || is_in_cave || ground.is_hole(wanted) {
            spawn_point.height = Some(zone.centre().y + marker.pos.y);
            // What the marker stands on may lead over blocked ground, so the point right below it comes first.
            spawn_point.candidates.extend(Walker::at(level, zone, wanted));
        }
    }
    let still_wanted = MAX_CANDIDATES - spawn_point.candidates.len();
    spawn_point.candidates.extend(Walker::near(zone, ground, wanted).take(still_wanted));
    if spawn_point.candidates.is_empty() {
        return Err(StartError::AllBlocked(zone.title()));
    }
    Ok(spawn_point)
}

/// Whether a zone or one that it links to has holes, without which nothing under its ground is a cave.
fn has_holes_nearby(level: &Level, zone: &Zone) -> bool {
    let neighbors = Side::ALL.into_iter().filter_map(|side| level.map.neighbor(zone, side));
    let mut terrains = neighbors.map(|zone| &**zone).chain([zone]).filter_map(Zone::terrain);
    terrains.any(|terrain| terrain.image(&ImageRole::Holes).is_some())
}
