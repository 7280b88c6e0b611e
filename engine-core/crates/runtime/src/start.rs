//! Where the player starts.

use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_map::syntax::name::same_word;
use engine_map::{Name, Object, Zone, ZoneId};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::stock::PLAYER_START;
use super::walker::Walker;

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

/// The places that a start may mean, the best first.
pub struct Footings {
    pub walkers: Vec<Walker>,
    /// If the map says which way to face.
    pub yaw: Option<f64>,
    /// In the world, if the map has them start above the ground.
    pub height: Option<f64>,
}

/// A zone's first object whose type has the behaviour `player_start`.
pub fn player_start<'a>(level: &Level, zone: &'a Zone) -> Option<Object<'a>> {
    let types: Vec<_> = zone.object_types().iter().filter(|name| is_start(level, name)).collect();
    zone.objects().take_while(|_| !types.is_empty()).find(|object| types.contains(&object.type_name()))
}

pub(super) fn is_start(level: &Level, name: &Name) -> bool {
    same_word(
        level
            .project
            .object_type(name)
            .and_then(|listed| listed.behaviour.as_deref())
            .unwrap_or(level.project.current_name(name).as_str()),
        PLAYER_START,
    )
}

fn ground_to_stand_on(level: &Level, zone: &Zone) -> Result<Ground, StartError> {
    let ground = level.ground(zone, LoadMode::Wait).ok_or(StartError::NoZone)?;
    ground.require_known().map_err(|unknown| StartError::UnknownGround(unknown.to_string()))?;
    Ok(ground)
}

impl Start {
    pub(super) fn footings(&self, level: &Level) -> Result<Footings, StartError> {
        const MOST_TRIED: usize = 200;
        let (zones, local) = (level.map.zones(), |zone: &Zone, at: DVec2| at - zone.centre().xz());
        let zone = match (self.zone, self.at) {
            (Some(zone), _) => level.map.zone(zone),
            (None, None) => zones.iter().find(|zone| player_start(level, zone).is_some()).or(zones.first()),
            (None, Some(at)) => {
                let zone = level.likely_zone_at(at).ok_or(StartError::NoGround(at))?;
                ground_to_stand_on(level, zone)?;
                let walker = Walker::at(level, zone, local(zone, at)).ok_or(StartError::NoGround(at))?;
                return Ok(Footings { walkers: vec![walker], yaw: None, height: None });
            }
        };
        let zone = zone.ok_or(StartError::NoZone)?;
        let ground = ground_to_stand_on(level, zone)?;
        // A program that is launched from the editor is only told the place.
        let is_meant =
            |marker: &Object<'_>| self.at.is_none_or(|at| local(zone, at).distance(marker.transform().pos.xz()) < 0.05);
        let marker = player_start(level, zone).filter(is_meant).map(|object| object.transform());
        let wanted =
            self.at.map(|at| local(zone, at)).or(marker.map(|it| it.pos.xz())).unwrap_or(ground.footprint.centre());
        let height = marker.filter(|it| ground.height(wanted).is_some_and(|below| it.pos.y > below + 0.5));
        let height = height.map(|it| zone.centre().y + it.pos.y);
        // What it stands on may lead over blocked ground.
        let below = height.and_then(|_| Walker::at(level, zone, wanted));
        let walkers: Vec<_> = below.into_iter().chain(Walker::near(zone, ground, wanted)).take(MOST_TRIED).collect();
        // Models face -Z.
        let yaw = marker
            .map(|it| level.project.rotation_order.rotation(it.rotate) * DVec3::NEG_Z)
            .map(|way| way.x.atan2(way.z));
        if walkers.is_empty() {
            Err(StartError::AllBlocked(zone.title()))
        } else {
            Ok(Footings { walkers, yaw, height })
        }
    }
}
