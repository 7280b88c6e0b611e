//! Which keys are down, by their place on the keyboard, so that WASD works on any layout.

use std::collections::HashSet;

use eframe::egui::{Context, Event, Key};

#[doc(hidden)]
#[derive(Default)]
pub struct HeldKeys(HashSet<Key>);

impl HeldKeys {
    /// Call this every frame. Nothing is held while text is typed, or once the window has lost the keyboard.
    pub fn update(&mut self, ctx: &Context) {
        let is_typing = ctx.text_edit_focused();
        ctx.input(|input| {
            for event in &input.events {
                match *event {
                    Event::Key { key, physical_key, pressed: true, modifiers, .. } if !modifiers.command => {
                        self.0.insert(physical_key.unwrap_or(key));
                    }
                    Event::Key { key, physical_key, .. } => drop(self.0.remove(&physical_key.unwrap_or(key))),
                    Event::WindowFocused(false) => self.0.clear(),
                    _ => {}
                }
            }
        });
        if is_typing {
            self.0.clear();
        }
    }

    /// -1, 0 or 1, by whether any of the keys for each end is down.
    pub fn axis(&self, negative: &[Key], positive: &[Key]) -> f64 {
        let any = |keys: &[Key]| f64::from(keys.iter().any(|key| self.0.contains(key)));
        any(positive) - any(negative)
    }
}
