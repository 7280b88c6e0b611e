//! A game in play: a [`World`] of [`Actor`]s made of [`Component`]s, and a player who walks it. It needs no GPU.
//!
//! This walks forwards for two seconds:
//!
//! ```no_run
//! use engine_core::runtime::{Input, Play, Start};
//!
//! let level = engine_core::store::open("valley.map".as_ref(), None)?;
//! let mut play = Play::start(level, Start::default())?;
//!
//! let mut input = Input::default();
//! input.movement.y = 1.0;
//! play.update(&input, 2.0);
//! println!("at {}, after {:?}", play.position(), play.take_events());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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

pub use actor::{Actor, ActorBuilder, Behaviour};
pub use behaviours::{Behaviours, Spawning};
pub use component::{Component, ComponentId, ComponentKind, Pose};
pub use play::Play;
pub use player::{Gait, Input};
#[doc(hidden)]
pub use reach::reach;
#[doc(hidden)]
pub use start::player_start;
pub use start::{Start, StartError};
pub use stock::STOCK_BEHAVIOURS;
#[doc(hidden)]
pub use stock::{DESTINATION, destination, is_portal};
pub use world::{ActorId, Event, World};
