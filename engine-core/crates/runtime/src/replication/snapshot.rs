//! Where the players are at one moment, as one guest is told it.

use std::f64::consts::TAU;

use engine_base::space::{facing, yaw_and_pitch};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Map, ObjectId, ZoneId};
use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::physics::Walker;
use crate::player::{Motion, Player, Stance};

/// No time or distance in a game is this large, and sums of such numbers stay finite.
const LARGEST_NUMBER: f64 = 1e12;
/// The fastest that a guest has anything move, in units a second. A step takes longer the further it goes.
pub(super) const FASTEST: f64 = 1000.0;
const CENTIMETRES: f64 = 100.0;

/// Whether numbers from another program are safe to reckon with.
pub(super) fn are_sane(numbers: impl IntoIterator<Item = f64>) -> bool {
    numbers.into_iter().all(|number| number.abs() < LARGEST_NUMBER)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub(crate) time: f64,
    pub(crate) own: OwnPlayer,
    pub(crate) others: Vec<OtherPlayer>,
}

impl Snapshot {
    pub(crate) fn is_sound(&self) -> bool {
        let OwnPlayer { body, platform, arrival_yaw, .. } = &self.own;
        let of_platform = platform.iter().flat_map(|(_, location)| *location);
        let of_body = body.at.into_iter().chain([body.height]).chain(body.flight.into_iter().flatten());
        are_sane(of_body.chain(of_platform).chain(*arrival_yaw).chain([self.time]))
            && body.vertical_speed.is_none_or(|speed| speed.abs() <= FASTEST)
    }
}

/// The guest's own player, exactly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnPlayer {
    /// The numbers of the last command that the host has, and of the last that it has played.
    pub received: u32,
    pub played: u32,
    pub body: BodyState,
    /// The platform that they are on, with where that is.
    pub platform: Option<(u32, [f64; 3])>,
    pub arrivals: u32,
    pub arrival_yaw: Option<f64>,
}

/// All that decides how a player moves on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BodyState {
    zone: u32,
    /// X and Z from the zone's centre.
    at: [f64; 2],
    height: f64,
    vertical_speed: Option<f64>,
    is_underground: bool,
    flight: Option<[f64; 3]>,
}

impl BodyState {
    pub fn of(player: &Player) -> Self {
        let body = &player.body;
        Self {
            zone: body.walker.zone().id().counter(),
            at: (body.feet() - body.walker.zone().centre()).xz().into(),
            height: body.height,
            vertical_speed: body.vertical_speed,
            is_underground: body.is_underground,
            flight: player.flight.map(Into::into),
        }
    }

    pub fn zone(&self) -> ZoneId {
        ZoneId::from_counter(self.zone)
    }

    pub fn is_in_the_air(&self) -> bool {
        self.vertical_speed.is_some() || self.flight.is_some()
    }

    /// Where the feet are, if the map has the zone.
    pub fn feet(&self, map: &Map) -> Option<DVec3> {
        let on_foot = (map.zone(self.zone())?.centre().xz() + DVec2::from(self.at)).extend(self.height).xzy();
        Some(self.flight.map_or(on_foot, DVec3::from))
    }

    /// Puts a player in this state, moved by some offset. Gives `false`, and does nothing, if the level has no ground
    /// there.
    pub fn restore(&self, player: &mut Player, level: &Level, offset: DVec3) -> bool {
        let at = DVec2::from(self.at) + offset.xz();
        let Some(walker) = level.map.zone(self.zone()).and_then(|zone| Walker::at(level, zone, at)) else {
            return false;
        };
        player.body.put(walker, self.height + offset.y, self.vertical_speed, self.is_underground);
        player.flight = self.flight.map(DVec3::from);
        true
    }
}

/// Somebody else, as roughly as will not be seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OtherPlayer {
    pub id: u32,
    zone: u32,
    /// Their feet, in hundredths of a unit from the zone's centre.
    feet: [i32; 3],
    /// The way that they look and the way that they face, in 256ths of a turn.
    yaw: u8,
    heading: u8,
    motion: Motion,
    /// The lowest byte of how many times they have been put somewhere at once.
    pub arrivals: u8,
    platform: Option<u32>,
}

impl OtherPlayer {
    pub fn of(player: &Player, platform: Option<ObjectId>) -> Self {
        let stance = player.stance();
        let coarse = |angle: f64| (angle.rem_euclid(TAU) / TAU * 256.0).round() as u32 as u8;
        Self {
            id: player.id.number(),
            zone: stance.zone.counter(),
            feet: ((stance.feet - player.body.walker.zone().centre()) * CENTIMETRES).round().as_ivec3().into(),
            yaw: coarse(stance.yaw),
            heading: coarse(yaw_and_pitch(stance.heading * DVec3::Z).0),
            motion: stance.motion,
            arrivals: player.arrivals as u8,
            platform: platform.map(ObjectId::number),
        }
    }

    /// `None` if the map lacks their zone, as it does until an edit has arrived.
    pub fn stance(&self, map: &Map) -> Option<Stance> {
        let zone = map.zone(ZoneId::from_counter(self.zone))?;
        let angle = |coarse: u8| f64::from(coarse) / 256.0 * TAU;
        Some(Stance {
            zone: zone.id(),
            feet: zone.centre() + DVec3::from(self.feet.map(f64::from)) / CENTIMETRES,
            yaw: angle(self.yaw),
            heading: facing(angle(self.heading), 0.0),
            motion: self.motion,
        })
    }

    pub fn platform(&self) -> Option<ObjectId> {
        self.platform.map(ObjectId::from_number)
    }
}
