//! A game in play: a [`World`] of [`Actor`]s made of [`Component`]s, and a player who walks it. It needs no GPU.

mod actor;
mod behaviours;
mod body;
mod component;
mod obstacles;
mod play;
mod player;
mod reach;
mod start;
mod stock;
mod streaming;
mod walker;
mod world;
mod zone_actors;

// Hidden, or rustdoc would list these traits on the types that `engine-core` shows.
#[doc(hidden)]
pub mod prelude;

pub use actor::{Actor, ActorBuilder, Behaviour};
pub use behaviours::{Behaviours, Spawning};
pub use component::{Component, ComponentId, ComponentKind, Pose};
pub use play::Play;
pub use player::{Gait, Input};
pub use reach::reach;
pub use start::player_start;
pub use start::{Start, StartError};
pub use stock::STOCK_BEHAVIOURS;
pub use stock::{DESTINATION, destination, is_portal};
pub use world::{ActorId, Event, World};
