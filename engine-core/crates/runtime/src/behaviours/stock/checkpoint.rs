//! Becomes the place that the player comes back to, once they have touched it.

use super::definition::Stock;
use super::shared::{self, SHAPE};
use crate::wiring::{Context, Device, Effect, Role, Touch};

pub const STOCK: Stock = Stock {
    events: &["reached"],
    actions: &["set"],
    properties: &[SHAPE],
    read: |spawning, _, part| {
        part.role = Role::Checkpoint;
        part.sensor = shared::volume(spawning, part);
        part.device = Box::new(Checkpoint);
    },
    ..Stock::named("checkpoint")
};

struct Checkpoint;

impl Device for Checkpoint {
    fn act(&self, context: &mut Context<'_>, action: &str, _: Option<&str>) {
        if action == "set" && !context.flags.is_disabled {
            context.cause(Effect::Checkpoint(context.me));
        }
    }

    fn touch(&self, context: &mut Context<'_>, touch: Touch) {
        if touch == Touch::Enter {
            context.cause(Effect::Checkpoint(context.me));
            context.fire("reached");
        }
    }
}
