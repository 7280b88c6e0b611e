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
//!
//! [`Behaviours::register`] gives the objects of a type a behaviour:
//!
//! ```
//! use engine_core::runtime::{ActorId, Behaviours, World};
//!
//! Behaviours::default().register("balloon", |spawning, actor| {
//!     let speed = spawning.number("Speed").unwrap_or(1.0);
//!     actor.behaviour(move |me: ActorId, world: &mut World, seconds: f64| {
//!         if let Some(balloon) = world.actor_mut(me) {
//!             balloon.pose.location.y += speed * seconds;
//!         }
//!     })
//! });
//! ```
//!
//! Components are attached to an [`ActorBuilder`], and never to an actor that is already in a world:
//!
//! ```compile_fail
//! use engine_core::runtime::{Actor, Component, ComponentId};
//!
//! fn extend(actor: &mut Actor) {
//!     actor.attach(ComponentId::ROOT, Component::empty());
//! }
//! ```

pub use engine_runtime::{
    Action, Actor, ActorBuilder, ActorId, Behaviour, Behaviours, Component, ComponentId, ComponentKind, Event, Gait,
    Input, Play, PlayerId, Pose, STOCK_BEHAVIOURS, Spawning, Start, StartError, World,
};
