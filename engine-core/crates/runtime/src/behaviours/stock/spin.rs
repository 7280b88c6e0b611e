//! Turns about the vertical axis, at `Speed` degrees a second.

use glam::DQuat;

use super::definition::Stock;
use super::shared::STARTS_STOPPED;
use crate::behaviours::property::{ANY, StockProperty};
use crate::behaviours::spawning::Spawning;
use crate::wiring::{Context, Device, Part};
use crate::world::{ActorBuilder, ActorId, World};

pub const SPEED: StockProperty = StockProperty::number("Speed", 90.0, ANY, "Degrees a second");

pub const STOCK: Stock = Stock {
    actions: &["start", "stop"],
    properties: &[SPEED, STARTS_STOPPED],
    goes_by_name: true,
    read: |spawning, _, part| {
        part.initial.is_running = !STARTS_STOPPED.is_set(spawning);
        part.device = Box::new(Motor);
    },
    make,
    ..Stock::named("spin")
};

/// The device of something that only starts and stops.
pub struct Motor;

impl Device for Motor {
    fn act(&self, context: &mut Context<'_>, action: &str, _: Option<&str>) {
        match action {
            "start" => context.flags.is_running = true,
            "stop" => context.flags.is_running = false,
            _ => {}
        }
    }
}

fn make(spawning: &Spawning<'_>, part: &Part, actor: ActorBuilder) -> ActorBuilder {
    let speed = SPEED.amount(spawning);
    let id = part.id;
    actor.behaviour(move |me: ActorId, world: &mut World, seconds: f64| {
        if world.logic.flags(id).is_running {
            turn(world, me, speed * seconds);
        }
    })
}

pub fn turn(world: &mut World, me: ActorId, degrees: f64) {
    if let Some(actor) = world.actor_mut(me) {
        actor.pose.rotation = (DQuat::from_rotation_y(degrees.to_radians()) * actor.pose.rotation).normalize();
    }
}
