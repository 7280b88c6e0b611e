//! Ends the level, when the player comes to it with what it needs.

use super::definition::Stock;
use super::message::{Message, TEXT};
use super::shared::{self, KEY, NEEDS, SHAPE};
use crate::behaviours::spawning::Spawning;
use crate::wiring::{Connections, Context, Device, Effect, Lock, Part, Role, Touch};

pub const STOCK: Stock = Stock {
    events: &["finished", Lock::REFUSED],
    actions: &["finish"],
    properties: &[TEXT, SHAPE, NEEDS, KEY],
    read,
    ..Stock::named("goal")
};

struct Goal {
    lock: Lock,
    message: Message,
}

fn read(spawning: &Spawning<'_>, _: &Connections, part: &mut Part) {
    part.role = Role::Goal;
    part.sensor = shared::volume(spawning, part);
    part.lock = shared::lock(spawning);
    part.device = Box::new(Goal { lock: part.lock.clone(), message: Message::of(spawning) });
}

impl Goal {
    fn finish(&self, context: &mut Context<'_>) {
        if !std::mem::replace(&mut context.flags.is_on, true) {
            context.address_everyone();
            self.message.say(context, None);
            context.cause(Effect::Finish(context.me));
            context.fire("finished");
        }
    }
}

impl Device for Goal {
    fn act(&self, context: &mut Context<'_>, action: &str, _: Option<&str>) {
        if action == "finish" && !context.flags.is_disabled && self.lock.admit(context) {
            self.finish(context);
        }
    }

    fn touch(&self, context: &mut Context<'_>, touch: Touch) {
        if self.lock.admit_on(touch, context) {
            self.finish(context);
        }
    }
}
