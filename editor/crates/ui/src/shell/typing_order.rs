//! Keeps typed text in its own field, and shortcuts out of it, where frames are slow.
//!
//! egui moves the focus before it hands out a frame's text. So text that arrives in one frame with the Tab after it
//! would go to the next field, or nowhere. Such a Tab, and all that follows it, waits for the next frame.
//!
//! Who has the keyboard is settled only once a frame. So the keys after a Tab or an Enter that may leave a field wait too.
//! A field that a click or a shortcut opens is ready only in the second frame after that, so keys wait until then.

use eframe::egui::{Context, Event, Key, Plugin, PointerButton, RawInput};

#[derive(Default)]
pub struct TypingOrder {
    waiting: Vec<Event>,
    /// Whether the last frame had an event that may have opened a field.
    is_field_opening: bool,
}

impl Plugin for TypingOrder {
    fn debug_name(&self) -> &'static str {
        "typing order"
    }

    fn input_hook(&mut self, ctx: &Context, input: &mut RawInput) {
        input.events.splice(..0, self.waiting.drain(..));
        let is_typing = ctx.text_edit_focused();
        let events = &input.events;
        let too_early = [
            tab_after_text(events),
            key_after(events, leaves_field).filter(|_| is_typing),
            key_after(events, |event| may_open_field(event, is_typing)),
            events.iter().position(is_a_key).filter(|_| self.is_field_opening),
        ];
        if let Some(index) = too_early.into_iter().flatten().min() {
            self.waiting = input.events.split_off(index);
            ctx.request_repaint();
        }
        self.is_field_opening = input.events.iter().any(|event| may_open_field(event, is_typing));
    }
}

fn tab_after_text(events: &[Event]) -> Option<usize> {
    let text = events.iter().position(|event| matches!(event, Event::Text(_)))?;
    (text..events.len()).find(|index| matches!(events[*index], Event::Key { key: Key::Tab, pressed: true, .. }))
}

/// The place of the first key that is pressed after an event of some sort.
fn key_after(events: &[Event], is_of_the_sort: impl Fn(&Event) -> bool) -> Option<usize> {
    (events.iter().position(is_of_the_sort)? + 1..events.len()).find(|index| is_a_key(&events[*index]))
}

fn is_a_key(event: &Event) -> bool {
    matches!(event, Event::Key { pressed: true, .. } | Event::Text(_) | Event::Cut | Event::Copy | Event::Paste(_))
}

fn leaves_field(event: &Event) -> bool {
    matches!(event, Event::Key { key: Key::Tab | Key::Enter, pressed: true, .. })
}

/// Plain letters never count, since the keys that fly and walk must not lag.
fn may_open_field(event: &Event, is_typing: bool) -> bool {
    match event {
        Event::PointerButton { button: PointerButton::Primary, pressed: false, .. } => true,
        Event::Key { key, pressed: true, repeat: false, modifiers, .. } => {
            (modifiers.command && (modifiers.shift || !is_typing)) || matches!(key, Key::F1 | Key::F2)
        }
        _ => false,
    }
}
