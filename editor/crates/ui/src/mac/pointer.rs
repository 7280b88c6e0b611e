//! Mends what a Mac says of its pointer, before any widget sees it.

use eframe::egui::{Context, Event, MouseWheelSource, Plugin, PointerButton, RawInput, TouchPhase};

/// Makes a right click of Control with a click, and tells a mouse that scrolls smoothly from a trackpad.
#[derive(Default)]
pub struct MacPointer {
    /// The left button went down with Control. It stays the right one until it is released, even if Control is first.
    is_right_click: bool,
    /// A scroll has begun and not ended. A wheel has no such phases, even if its driver reports it as a trackpad.
    has_fingers_down: bool,
}

impl Plugin for MacPointer {
    fn debug_name(&self) -> &'static str {
        "mac pointer"
    }

    fn input_hook(&mut self, ctx: &Context, input: &mut RawInput) {
        if ctx.os().is_mac() {
            for event in &mut input.events {
                self.mend(event);
            }
        }
    }
}

impl MacPointer {
    fn mend(&mut self, event: &mut Event) {
        match event {
            Event::PointerButton { button: button @ PointerButton::Primary, pressed, modifiers, .. } => {
                if *pressed {
                    self.is_right_click = modifiers.ctrl;
                }
                if self.is_right_click {
                    *button = PointerButton::Secondary;
                }
            }
            Event::MouseWheel { source, phase, .. } => match phase {
                TouchPhase::Start => self.has_fingers_down = true,
                TouchPhase::End | TouchPhase::Cancel => self.has_fingers_down = false,
                TouchPhase::Move if self.has_fingers_down => {}
                TouchPhase::Move => *source = MouseWheelSource::Wheel,
            },
            _ => {}
        }
    }
}
