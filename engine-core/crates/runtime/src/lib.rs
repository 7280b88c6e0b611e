//! A game in play: a [`World`] of [`Actor`]s made of [`Component`]s, and a player who walks it. It needs no GPU.
//!
//! [`Play`] owns a snapshot of a level, a `world` and a `player`, and advances them in fixed steps. `streaming` keeps
//! actors for the zones near the player, and `behaviours` says what their objects do. `physics` moves the player's
//! body. `walkability` applies the same rules to a whole map, with no play.

mod behaviours;
mod day;
mod pace_clips;
mod physics;
mod play;
mod player;
mod start;
mod streaming;
mod walkability;
mod world;

// Hidden, or rustdoc would list these traits on the types that `engine-core` shows.
#[doc(hidden)]
pub mod prelude;

pub use behaviours::stock::STOCK_BEHAVIOURS;
pub use behaviours::stock::player_start::player_start;
pub use behaviours::stock::portal::{DESTINATION, destination, is_portal};
pub use behaviours::{Behaviours, Spawning};
pub use play::Play;
pub use player::{Gait, Input, figure};
pub use start::{Start, StartError};
pub use walkability::walkable_ground;
pub use world::{Actor, ActorBuilder, ActorId, Behaviour, Component, ComponentId, ComponentKind, Event, Pose, World};
