//! Keeps typed text in its own field, and shortcuts out of it, where frames are slow.
//!
//! egui moves the focus before it hands out a frame's text. So text that arrives in one frame with the Tab after it
//! would go to the next field, or nowhere. Such a Tab, and all that follows it, waits for the next frame.
//!
//! Who has the keyboard is settled only once a frame. So the keys after a Tab or an Enter that may leave a field wait too.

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
        let after_leaving = key_after_leaving(&input.events).filter(|_| ctx.text_edit_focused());
        if let Some(index) = tab_after_text(&input.events).into_iter().chain(after_leaving).min() {
            self.waiting = input.events.split_off(index);
            ctx.request_repaint();
        }
    }
}

fn tab_after_text(events: &[Event]) -> Option<usize> {
    let text = events.iter().position(|event| matches!(event, Event::Text(_)))?;
    (text..events.len()).find(|index| matches!(events[*index], Event::Key { key: Key::Tab, pressed: true, .. }))
}

/// The place of the first key that is pressed after a Tab or an Enter.
fn key_after_leaving(events: &[Event]) -> Option<usize> {
    let leaves = |event: &Event| matches!(event, Event::Key { key: Key::Tab | Key::Enter, pressed: true, .. });
    let is_a_key =
        |event: &Event| matches!(event, Event::Key { pressed: true, .. } | Event::Cut | Event::Copy | Event::Paste(_));
    (events.iter().position(leaves)? + 1..events.len()).find(|index| is_a_key(&events[*index]))
}
