//! Sends a player who walks into it to another object, which may be in another location.

use super::definition::Stock;
use super::shared::{self, KEY, NEEDS, SHAPE, SPENDS};
use crate::behaviours::property::StockProperty;
use crate::behaviours::spawning::Spawning;
use crate::wiring::{Connections, Context, Destination, Device, Effect, Lock, Part, Role, Touch};

const TO: StockProperty = StockProperty::object("To", "The marker, or other object, that the player arrives at");

pub const STOCK: Stock = Stock {
    events: &["sent", Lock::REFUSED],
    actions: &["send"],
    properties: &[TO, SHAPE, NEEDS, SPENDS, KEY],
    read,
    ..Stock::named("teleport")
};

struct Transport {
    destination: Destination,
    lock: Lock,
}

fn read(spawning: &Spawning<'_>, _: &Connections, part: &mut Part) {
    if TO.uid(spawning).is_none() {
        spawning.warn("it has no To, and so leads nowhere");
    }
    if let Some(target) = TO.target(spawning) {
        part.sensor = shared::volume(spawning, part);
        lead_to(spawning, part, Destination::AtObject(target.id()));
    }
}

/// Has a part send the player somewhere, if they have what it needs.
pub fn lead_to(spawning: &Spawning<'_>, part: &mut Part, destination: Destination) {
    part.role = Role::Transport(destination);
    part.lock = shared::lock(spawning);
    part.device = Box::new(Transport { destination, lock: part.lock.clone() });
}

impl Transport {
    fn send(&self, context: &mut Context<'_>) {
        if self.lock.admit(context) {
            context.cause(Effect::Send(context.me, self.destination));
            context.fire("sent");
        }
    }
}

impl Device for Transport {
    fn act(&self, context: &mut Context<'_>, action: &str, _: Option<&str>) {
        if action == "send" && !context.flags.is_disabled {
            self.send(context);
        }
    }

    fn touch(&self, context: &mut Context<'_>, touch: Touch) {
        // One who arrives in it must step out before it works, or two that face each other would never let go.
        if touch == Touch::Enter {
            self.send(context);
        }
    }
}
