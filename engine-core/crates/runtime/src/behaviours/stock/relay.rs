//! Passes one wire on to many, while it is enabled.

use super::definition::Stock;
use crate::wiring::{Context, Device};

pub const STOCK: Stock = Stock {
    events: &["fired"],
    actions: &["fire"],
    read: |_, _, part| part.device = Box::new(Relay),
    ..Stock::named("relay")
};

struct Relay;

impl Device for Relay {
    fn act(&self, context: &mut Context<'_>, action: &str, _: Option<&str>) {
        if action == "fire" {
            context.fire("fired");
        }
    }
}
