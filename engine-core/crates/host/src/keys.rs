//! Which keys are down, by their place on the keyboard, so that WASD works on any layout.

use std::collections::HashSet;

use eframe::egui::{Context, Event, Key};

/// The keys that are down, as far as this has seen their events.
#[derive(Default)]
pub struct HeldKeys {
    down: HashSet<Key>,
    last_pass: u64,
}

impl HeldKeys {
    /// Takes in the frame's events.
    ///
    /// Nothing is held while text is typed, or once the window has lost the keyboard. Nor is it after a frame in which
    /// this was not called, since a release may have gone unseen.
    pub fn update(&mut self, ctx: &Context) {
        let pass = ctx.cumulative_pass_nr();
        if pass > self.last_pass + 1 {
            self.down.clear();
        }
        self.last_pass = pass;
        ctx.input(|input| {
            for event in &input.events {
                match *event {
                    Event::Key { key, physical_key, pressed: true, modifiers, .. } if !modifiers.command => {
                        self.down.insert(physical_key.unwrap_or(key));
                    }
                    Event::Key { key, physical_key, .. } => {
                        self.down.remove(&physical_key.unwrap_or(key));
                    }
                    Event::WindowFocused(false) => self.down.clear(),
                    _ => {}
                }
            }
        });
        if ctx.text_edit_focused() {
            self.down.clear();
        }
    }

    pub fn is_down(&self, key: Key) -> bool {
        self.down.contains(&key)
    }

    /// -1, 0 or 1, by whether any of the keys for each end is down.
    pub fn axis(&self, negative: &[Key], positive: &[Key]) -> f64 {
        let any = |keys: &[Key]| f64::from(keys.iter().any(|key| self.is_down(*key)));
        any(positive) - any(negative)
    }
}

/// Whether the key at a place on the keyboard went down in this frame, other than as a repeat or in a shortcut.
pub fn was_pressed(ctx: &Context, wanted: Key) -> bool {
    ctx.input(|input| input.events.iter().any(|event| is_press(event, wanted)))
}

/// As [`was_pressed`], for a key that opens a text field. It drops the press and all that was typed before it, so that
/// the field gets just what was typed after it in the same frame.
pub fn take_press(ctx: &Context, wanted: Key) -> bool {
    ctx.input_mut(|input| {
        let Some(press) = input.events.iter().position(|event| is_press(event, wanted)) else { return false };
        let has_own_text = wanted != Key::Enter && matches!(input.events.get(press + 1), Some(Event::Text(_)));
        let later = input.events.split_off(press + 1 + usize::from(has_own_text));
        input.events.retain(|event| !is_typing(event));
        input.events.extend(later);
        true
    })
}

/// Whether an event is a key going down, or the text that one gives.
pub fn is_typing(event: &Event) -> bool {
    matches!(event, Event::Key { pressed: true, .. } | Event::Text(_))
}

fn is_press(event: &Event, wanted: Key) -> bool {
    match *event {
        Event::Key { key, physical_key, pressed: true, repeat: false, modifiers } => {
            physical_key.unwrap_or(key) == wanted && !modifiers.command
        }
        _ => false,
    }
}
