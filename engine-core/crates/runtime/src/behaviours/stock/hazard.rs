//! Kills a player who touches it. They come back at their last checkpoint, with all that they had.

use super::definition::Stock;
use super::shared::{self, SHAPE};
use crate::wiring::{Context, Device, Effect, Role, Touch};

pub const STOCK: Stock = Stock {
    events: &["killed"],
    actions: &["kill"],
    properties: &[SHAPE],
    read: |spawning, _, part| {
        part.role = Role::Hazard;
        part.sensor = shared::volume(spawning, part);
        part.device = Box::new(Hazard);
    },
    ..Stock::named("hazard")
};

struct Hazard;

fn kill(context: &mut Context<'_>) {
    context.cause(Effect::Kill(context.me));
    context.fire("killed");
}

impl Device for Hazard {
    fn act(&self, context: &mut Context<'_>, action: &str, _: Option<&str>) {
        if action == "kill" && !context.flags.is_disabled {
            kill(context);
        }
    }

    fn touch(&self, context: &mut Context<'_>, touch: Touch) {
        if matches!(touch, Touch::Enter | Touch::Appear) {
            kill(context);
        }
    }
}
