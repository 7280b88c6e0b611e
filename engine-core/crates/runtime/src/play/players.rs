//! The players whose bodies a game moves, and what the window and the editor can see of all.

use std::collections::BTreeMap;

use engine_map::ZoneId;
use glam::DVec3;

use super::Play;
use crate::player::{Deaths, Motion, Player, Stance};
use crate::player_id::PlayerId;

/// Somebody else's figure is left out when it is this near to the eyes, or it would fill the picture.
const CROWDING_DISTANCE: f64 = 0.6;

pub struct Players {
    pub own: Player,
    /// Whether the own player is in the game. That of a server only keeps the start loaded while nobody is there.
    pub has_own: bool,
    pub guests: BTreeMap<PlayerId, Player>,
}

impl Players {
    pub fn get(&self, id: PlayerId) -> Option<&Player> {
        if id == self.own.id { Some(&self.own) } else { self.guests.get(&id) }
    }

    pub fn get_mut(&mut self, id: PlayerId) -> Option<&mut Player> {
        if id == self.own.id { Some(&mut self.own) } else { self.guests.get_mut(&id) }
    }

    /// Those who are in the game.
    pub fn present(&self) -> impl Iterator<Item = &Player> {
        self.has_own.then_some(&self.own).into_iter().chain(self.guests.values())
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        std::iter::once(&mut self.own).chain(self.guests.values_mut())
    }
}

/// One player of a game, as seen from outside.
#[derive(Clone, Debug, PartialEq)]
pub struct Participant {
    pub id: PlayerId,
    /// It is empty in a game that is not shared.
    pub name: String,
    pub is_own: bool,
    pub feet: DVec3,
    pub zone: ZoneId,
    pub yaw: f64,
    pub is_standing: bool,
    pub is_flying: bool,
    /// Whether their zone is part of the world that the own player is in.
    pub is_in_same_world: bool,
    /// It changes whenever they are put somewhere at once.
    pub arrivals: u32,
    /// How many times they have died, and where they last did. Only a host knows.
    pub deaths: u32,
    pub last_death_at: Option<DVec3>,
}

impl Play {
    pub(super) fn list_participants(&self) -> Vec<Participant> {
        let moved_here = self.players.present().map(|player| {
            let stance = Stance { motion: motion_now(player), ..player.stance() };
            self.participant(player.id, &stance, player.arrivals, player.deaths)
        });
        let others = self.replica.iter().flat_map(|replica| &replica.others).filter_map(|(id, other)| {
            let shown = other.shown.as_ref()?;
            Some(self.participant(*id, &shown.stance, shown.arrivals.into(), Deaths::default()))
        });
        let mut all: Vec<_> = moved_here.chain(others).collect();
        all.sort_by_key(|participant| participant.id);
        all
    }

    fn participant(&self, id: PlayerId, stance: &Stance, arrivals: u32, deaths: Deaths) -> Participant {
        Participant {
            id,
            name: self.world.player_name(id).unwrap_or_default().to_owned(),
            is_own: id == self.players.own.id,
            feet: stance.feet,
            zone: stance.zone,
            yaw: stance.yaw,
            is_standing: stance.motion.is_on_foot(),
            is_flying: stance.motion == Motion::Flying,
            is_in_same_world: self.streaming.shows(&self.world, &self.level.map, stance.zone),
            arrivals,
            deaths: deaths.count,
            last_death_at: deaths.last.map(|(_, at)| at),
        }
    }

    /// Whether somebody else's figure is drawn.
    pub(super) fn shows_figure(&self, stance: &Stance) -> bool {
        let own = &self.players.own;
        let is_crowding = !own.is_third_person && stance.feet.distance(own.feet()) < CROWDING_DISTANCE;
        !is_crowding && self.streaming.shows(&self.world, &self.level.map, stance.zone)
    }
}

/// A player's motion, which is also right between being put somewhere and their next step.
fn motion_now(player: &Player) -> Motion {
    match player.flight {
        Some(_) => Motion::Flying,
        None if player.is_standing() => Motion::Standing,
        None => Motion::InTheAir,
    }
}
