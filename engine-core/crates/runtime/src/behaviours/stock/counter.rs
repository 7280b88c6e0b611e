//! Changes one of the player's counts, and says when that reaches a `Target`, whatever has changed it.

use engine_level::prelude::*;
use engine_map::Name;
use engine_map::syntax::number;

use super::definition::Stock;
use crate::behaviours::property::{ANY, StockProperty};
use crate::behaviours::spawning::Spawning;
use crate::wiring::{Connections, Context, Device, Effect, Part, Role};

const COUNT: StockProperty =
    StockProperty::text("Count", "", "The name of its count, such as: coin. With none, it has one to itself");
const TARGET: StockProperty =
    StockProperty::number("Target", 3.0, ANY, "It has reached this when its count is no less");

pub const STOCK: Stock = Stock {
    events: &["reached", "dropped", "changed"],
    actions: &["add", "subtract", "set", "reset"],
    properties: &[COUNT, TARGET],
    starts_by_itself: true,
    read,
    ..Stock::named("counter")
};

struct Counter {
    count: Name,
    target: f64,
}

fn read(spawning: &Spawning<'_>, _: &Connections, part: &mut Part) {
    let written = COUNT.words(spawning);
    // Its id keeps a count of its own apart from those of its copies. With no id, no wire can add to it.
    let own = spawning.object.uid().map_or("@", |uid| uid.as_str());
    let name = Name::new(if written.trim().is_empty() { own } else { written.trim() });
    let count = spawning.level.project.current_name(&name).clone();
    let target = TARGET.amount(spawning);
    part.role = Role::Counter { count: count.clone(), target };
    part.initial.is_on = target <= 0.0;
    part.device = Box::new(Counter { count, target });
}

impl Device for Counter {
    fn start(&self, context: &mut Context<'_>) {
        context.flags.is_on = context.count(&self.count) >= self.target;
    }

    fn act(&self, context: &mut Context<'_>, action: &str, value: Option<&str>) {
        let Some(amount) = value.map_or(Some(1.0), |value| number::parse(value.trim())) else {
            let text = format!("a counter cannot {action} `{}`, which is not a number", value.unwrap_or_default());
            return context.cause(Effect::Warning(text));
        };
        let count = context.count(&self.count);
        let new = match action {
            _ if context.flags.is_disabled => return,
            "add" => count + amount,
            "subtract" => count - amount,
            "set" => amount,
            "reset" => 0.0,
            _ => return,
        };
        context.set_count(&self.count, new);
    }

    fn recount(&self, context: &mut Context<'_>) {
        context.fire("changed");
        let has_reached = context.count(&self.count) >= self.target;
        if std::mem::replace(&mut context.flags.is_on, has_reached) != has_reached {
            context.fire(if has_reached { "reached" } else { "dropped" });
        }
    }
}
