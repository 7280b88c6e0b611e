//! A game in play: a [`World`] of [`Actor`]s made of [`Component`]s, and a player who walks it. It needs no GPU.
//!
//! [`Play`] owns a snapshot of a level, a `world` and a `player`, and advances them in fixed steps. `streaming` keeps
//! actors for the zones near the player, and `behaviours` says what their objects do. `wiring` is the logic that ties
//! those together. `physics` moves the player's body, and `navigation` applies the same rules to a whole map. From
//! that and the logic, `proof` works out whether a level can be finished, and `autopilot` walks the route.
//! `replication` keeps the games of a host and its guests alike.

mod autopilot;
mod behaviours;
mod day;
mod locations;
mod navigation;
mod pace_clips;
mod physics;
mod play;
mod player;
mod player_id;
mod pose;
mod proof;
mod replication;
mod start;
mod stature;
mod streaming;
mod volume;
mod wiring;
mod wording;
mod world;

// Hidden, or rustdoc would list these traits on the types that `engine-core` shows.
#[doc(hidden)]
pub mod prelude;

pub use autopilot::{Autopilot, Itinerary, Leg, Progress};
pub use behaviours::property::StockProperty;
pub use behaviours::stock::player_start::player_start;
pub use behaviours::stock::portal::{DESTINATION, destination, is_portal};
pub use behaviours::stock::{STOCK_BEHAVIOURS, Stock, by_type_name as stock_by_type_name};
pub use behaviours::vocabulary::{Vocabulary, is_volume_type, stock_of, stock_properties, volume_of};
pub use behaviours::{Behaviours, Spawning};
pub use navigation::{Navigator, Overview, PolyKind, TilePicture};
pub use play::{Participant, Play};
pub use player::{Gait, Input, figure};
pub use player_id::PlayerId;
pub use pose::Pose;
pub use proof::{Finding, FindingKind, Proof, find_way, prove};
pub use replication::{Commands, Snapshot, Update};
pub use start::{Start, StartError};
pub use volume::Volume;
pub use world::{
    Action, Actor, ActorBuilder, ActorId, Behaviour, Component, ComponentId, ComponentKind, Event, Happening, LogEntry,
    World,
};
