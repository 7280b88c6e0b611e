//! What a world tells its game.

use super::actor_id::ActorId;
use crate::player_id::PlayerId;

/// Something that happened, for a game to answer. See [`Play::take_events`](crate::Play::take_events).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The player picked something up, and its [count](crate::World::count) has gone up.
    PickedUp {
        /// Its type.
        name: String,
        /// By how much.
        worth: f64,
    },
    /// A door began to open.
    Opened(ActorId),
    /// The player came to a door or a portal without what it needs.
    Locked {
        /// The type to pick up.
        name: String,
        /// How much more.
        lacking: f64,
    },
    /// The player came into the zone with this number.
    EnteredZone(u32),
    /// A sign, a message or a lock has something for the player to read.
    Message {
        /// What it says.
        text: String,
        /// For how long it should be shown.
        seconds: f64,
    },
    /// The player has a new place to come back to.
    ReachedCheckpoint,
    /// The player was killed, and comes back at their last checkpoint, or else at the start.
    Died,
    /// The player has come to a goal. See [`Play::finished_at`](crate::Play::finished_at).
    Finished,
    /// Something in the map is wrong, and the game goes on without it.
    Warning(String),
    /// Whatever a game's own behaviour has to say.
    Other(String),
    /// Somebody has come into a shared game. See [`World::player_name`](crate::World::player_name).
    Joined(PlayerId),
    /// Somebody has left a shared game, or lost their connection.
    Left(PlayerId),
    /// In a shared game, this says who it was, just before each [`Event::PickedUp`].
    Took {
        /// Who picked it up.
        player: PlayerId,
        /// Its type.
        name: String,
        /// By how much the count has gone up.
        worth: f64,
    },
    /// A player's game has called [`Play::tell_host`](crate::Play::tell_host). Only the host gets this.
    Told {
        /// Whose game it was.
        from: PlayerId,
        /// What it said. A guest can send anything, so check it.
        text: String,
    },
    /// The host has started the level again. Only guests get this.
    StartedAgain,
}
