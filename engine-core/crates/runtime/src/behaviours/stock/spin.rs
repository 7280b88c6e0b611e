//! Turns about the vertical axis, at `Speed` degrees a second.

use glam::DQuat;

use crate::behaviours::spawning::Spawning;
use crate::world::{ActorBuilder, ActorId, World};

pub const NAME: &str = "spin";

pub fn make(spawning: &Spawning<'_>, actor: ActorBuilder) -> ActorBuilder {
    let speed = spawning.number("Speed").unwrap_or(90.0).to_radians();
    actor.behaviour(move |me: ActorId, world: &mut World, seconds: f64| {
        if let Some(actor) = world.actor_mut(me) {
            actor.pose.rotation = (DQuat::from_rotation_y(speed * seconds) * actor.pose.rotation).normalize();
        }
    })
}
