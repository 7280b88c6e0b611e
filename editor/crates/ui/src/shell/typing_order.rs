//! Keeps typed text in its own field where frames are slow.
//!
//! egui moves the focus before it hands out a frame's text. So text that arrives in one frame with the Tab after it
//! would go to the next field, or nowhere. Such a Tab, and all that follows it, waits for the next frame.

use eframe::egui::{Context, Event, Key, Plugin, RawInput};

#[derive(Default)]
pub struct TypingOrder {
    waiting: Vec<Event>,
}

impl Plugin for TypingOrder {
    fn debug_name(&self) -> &'static str {
        "typing order"
    }

    fn input_hook(&mut self, ctx: &Context, input: &mut RawInput) {
        input.events.splice(..0, self.waiting.drain(..));
        let mut from_first_text =
            input.events.iter().enumerate().skip_while(|(_, event)| !matches!(event, Event::Text(_)));
        let tab = from_first_text.find(|(_, event)| matches!(event, Event::Key { key: Key::Tab, pressed: true, .. }));
        if let Some((index, _)) = tab {
            self.waiting = input.events.split_off(index);
            ctx.request_repaint();
        }
    }
}
