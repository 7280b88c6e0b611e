//! What a world tells its game.

use super::actor_id::ActorId;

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
}
