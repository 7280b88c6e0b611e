//! Sinks when the player uses it, and comes up again after `Hold` seconds.

use glam::DVec3;

use super::definition::Stock;
use super::shared::{self, KEY, NEEDS, PROMPT, SPENDS};
use crate::behaviours::property::{SECONDS, StockProperty};
use crate::behaviours::spawning::Spawning;
use crate::pose::Pose;
use crate::wiring::{Alarm, Connections, Context, Device, Lock, Part};

const HOLD: StockProperty = StockProperty::number("Hold", 1.0, SECONDS, "The seconds that it stays down");

pub const STOCK: Stock = Stock {
    events: &["pressed", "released", Lock::REFUSED],
    actions: &["press"],
    properties: &[PROMPT, HOLD, NEEDS, SPENDS, KEY],
    read,
    ..Stock::named("button")
};

const SECONDS_TO_SINK: f64 = 0.1;
const DEPTH: f64 = 0.06;

struct Button {
    hold: f64,
}

fn read(spawning: &Spawning<'_>, _: &Connections, part: &mut Part) {
    part.prompt = shared::prompt(spawning, "Press the button");
    part.lock = shared::lock(spawning);
    part.travel_time = Some(SECONDS_TO_SINK);
    part.device = Box::new(Button { hold: HOLD.amount(spawning) });
}

impl Device for Button {
    fn act(&self, context: &mut Context<'_>, action: &str, _: Option<&str>) {
        if action == "press" {
            self.operate(context);
        }
    }

    fn operate(&self, context: &mut Context<'_>) {
        if context.head_for(true, SECONDS_TO_SINK) {
            context.fire("pressed");
        }
    }

    fn wake(&self, context: &mut Context<'_>, alarm: Alarm) {
        match alarm {
            Alarm::Arrival if context.flags.is_on => context.set_alarm(self.hold, Alarm::Wait),
            Alarm::Arrival => {}
            Alarm::Wait => {
                context.head_for(false, SECONDS_TO_SINK);
                context.fire("released");
            }
        }
    }

    fn pose(&self, home: Pose, progress: f64) -> Pose {
        Pose { location: home.location + home.rotation * DVec3::NEG_Y * DEPTH * progress, ..home }
    }
}
