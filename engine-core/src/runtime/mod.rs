//! A game in play: a [`World`] of [`Actor`]s made of [`Component`]s, and a player who walks it. It needs no GPU.

mod actor;
mod component;
mod play;
mod player;
mod reach;
mod walker;
mod world;

pub use actor::{Actor, ActorBuilder, Behaviour};
pub use component::{Component, ComponentId, Pose};
pub use play::{Play, Start, StartError};
pub use player::Input;
#[doc(hidden)]
pub use reach::reach;
pub use world::{ActorId, World};
