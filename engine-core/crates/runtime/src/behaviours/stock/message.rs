//! Shows its `Text` to the player when a wire tells it to.

use super::definition::Stock;
use crate::behaviours::property::StockProperty;
use crate::behaviours::spawning::Spawning;
use crate::wiring::{Context, Device, Effect};

pub const TEXT: StockProperty = StockProperty::text("Text", "", "What the player reads");

pub const STOCK: Stock = Stock {
    actions: &["say"],
    properties: &[TEXT],
    read: |spawning, _, part| part.device = Box::new(Message::of(spawning)),
    ..Stock::named("message")
};

pub struct Message(String);

impl Message {
    pub fn of(spawning: &Spawning<'_>) -> Self {
        Self(TEXT.words(spawning))
    }

    /// Shows its text, or another, for as long as that takes to read.
    pub fn say(&self, context: &mut Context<'_>, instead: Option<&str>) {
        const LETTERS_A_SECOND: f64 = 15.0;
        let text = instead.unwrap_or(&self.0).to_owned();
        if !text.is_empty() {
            let seconds = 3.0 + text.chars().count() as f64 / LETTERS_A_SECOND;
            context.cause(Effect::Message { text, seconds });
        }
    }
}

impl Device for Message {
    fn act(&self, context: &mut Context<'_>, action: &str, value: Option<&str>) {
        if action == "say" && !context.flags.is_disabled {
            self.say(context, value);
        }
    }
}
