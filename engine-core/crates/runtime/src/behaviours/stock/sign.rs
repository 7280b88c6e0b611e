//! Shows its `Text` to a player who uses it.

use super::definition::Stock;
use super::message::{Message, TEXT};
use super::shared::{self, PROMPT};
use crate::wiring::{Context, Device};

pub const STOCK: Stock = Stock {
    properties: &[TEXT, PROMPT],
    read: |spawning, _, part| {
        part.prompt = shared::prompt(spawning, "Read the sign");
        part.device = Box::new(Sign(Message::of(spawning)));
    },
    ..Stock::named("sign")
};

struct Sign(Message);

impl Device for Sign {
    fn operate(&self, context: &mut Context<'_>) {
        self.0.say(context, None);
    }
}
