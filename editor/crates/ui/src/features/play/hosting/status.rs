//! How a hosted game stands during one frame.

use engine_host::Roster;
use engine_net::{ChatLine, Party};
use engine_runtime::prelude::*;
use engine_runtime::{Participant, Play, PlayerId};
use glam::DVec3;

/// A spot that somebody is pointing at.
pub struct Spot {
    pub player: PlayerId,
    pub name: String,
    pub at: DVec3,
}

/// A copy of what the panel and the viewport show, since they cannot reach the game.
pub struct Status {
    pub invite: String,
    pub roster: Roster,
    pub guests: usize,
    pub players: Vec<Participant>,
    pub spots: Vec<Spot>,
    pub chat: Vec<ChatLine>,
}

impl Status {
    pub fn of(play: &Play, party: &Party) -> Self {
        let spots =
            party.pointers().map(|pointer| Spot { player: pointer.player, name: pointer.name.clone(), at: pointer.at });
        Self {
            invite: party.invite().map(|invite| invite.to_string()).unwrap_or_default(),
            roster: Roster::of(party),
            guests: party.members().iter().filter(|member| !member.is_host).count(),
            players: play.participants(),
            spots: spots.collect(),
            chat: party.chat().iter().cloned().collect(),
        }
    }

    /// The address and the port, which are the invite without its secret.
    pub fn address(&self) -> &str {
        self.invite.rsplit_once('/').map_or("", |(address, _)| address)
    }
}
