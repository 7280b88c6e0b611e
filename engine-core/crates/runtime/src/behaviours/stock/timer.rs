//! Ticks after an `Interval`, once or again and again. It runs from the start of play, unless a wire starts it.

use super::definition::Stock;
use crate::behaviours::property::{SECONDS, StockProperty};
use crate::behaviours::spawning::Spawning;
use crate::wiring::{Alarm, Connections, Context, Device, Part};

const INTERVAL: StockProperty = StockProperty::number("Interval", 3.0, SECONDS, "The seconds until it ticks");
const REPEATS: StockProperty = StockProperty::flag("Repeats", true, "It goes on ticking until it is stopped");

pub const STOCK: Stock = Stock {
    events: &["tick"],
    actions: &["start", "stop"],
    properties: &[INTERVAL, REPEATS],
    starts_by_itself: true,
    read,
    ..Stock::named("timer")
};

struct Timer {
    interval: f64,
    repeats: bool,
}

fn read(spawning: &Spawning<'_>, connections: &Connections, part: &mut Part) {
    part.initial.is_running = !connections.has_input(part.id, &["start"]);
    part.device = Box::new(Timer { interval: INTERVAL.amount(spawning), repeats: REPEATS.is_set(spawning) });
}

impl Device for Timer {
    fn start(&self, context: &mut Context<'_>) {
        if context.flags.is_running {
            context.set_alarm(self.interval, Alarm::Wait);
        } else {
            context.cancel_alarm();
        }
    }

    fn act(&self, context: &mut Context<'_>, action: &str, _: Option<&str>) {
        if action == "start" || action == "stop" {
            context.flags.is_running = action == "start";
            self.start(context);
        }
    }

    fn wake(&self, context: &mut Context<'_>, _: Alarm) {
        context.fire("tick");
        context.flags.is_running = self.repeats;
        self.start(context);
    }
}
