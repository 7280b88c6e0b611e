//! Notices the player coming into its volume, and leaving that.

use super::definition::Stock;
use super::shared::{self, SHAPE};
use crate::wiring::{Context, Device, Role, Touch};

pub const STOCK: Stock = Stock {
    events: &["enter", "leave"],
    properties: &[SHAPE],
    read: |spawning, _, part| {
        part.role = Role::Trigger;
        part.sensor = shared::volume(spawning, part);
        part.device = Box::new(Trigger);
    },
    ..Stock::named("trigger")
};

struct Trigger;

impl Device for Trigger {
    fn touch(&self, context: &mut Context<'_>, touch: Touch) {
        match touch {
            Touch::Enter | Touch::Appear => context.fire("enter"),
            Touch::Stay => {}
            Touch::Leave => context.fire("leave"),
        }
    }
}
