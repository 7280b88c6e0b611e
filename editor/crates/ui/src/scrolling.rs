//! What the wheel and the trackpad ask of a view.
//!
//! Only macOS tells the two apart, and only there does a pinch arrive. Elsewhere two fingers count as the wheel, since
//! they are the one way to zoom.

use eframe::egui::{self, Event, MouseWheelSource, Vec2};

/// Wheel movement, in points, that changes a distance or a speed by a factor of e.
const WHEEL_PER_E: f32 = 250.0;

/// The scrolling and the gestures of one frame.
pub struct Scrolling {
    /// How far the wheel has turned, in points.
    wheel: f32,
    /// How far two fingers have moved, in points. It leaves out the coasting after they are lifted.
    pub swipe: Vec2,
    /// The factor by which a pinch, or scrolling with Ctrl, enlarges the picture.
    pinch: f32,
    /// How far two fingers have turned clockwise, in radians.
    pub twist: f32,
}

impl Scrolling {
    pub fn read(ctx: &egui::Context) -> Self {
        ctx.input(|input| {
            let last_source = input.events.iter().rev().find_map(|event| match event {
                Event::MouseWheel { source, .. } => Some(*source),
                _ => None,
            });
            let scrolled = input.smooth_scroll_delta;
            let (wheel, swipe) = match last_source {
                Some(MouseWheelSource::Trackpad) => (0.0, sum_of_swipes(&input.events)),
                Some(MouseWheelSource::Momentum) => (0.0, Vec2::ZERO),
                // Shift turns the wheel sideways, so both of its axes count.
                Some(MouseWheelSource::Wheel | MouseWheelSource::Unknown) | None => {
                    (scrolled.x + scrolled.y, Vec2::ZERO)
                }
            };
            Self { wheel, swipe, pinch: input.zoom_delta(), twist: input.rotation_delta() }
        })
    }

    /// The factor by which to enlarge the picture.
    pub fn zoom(&self) -> f32 {
        (self.wheel / WHEEL_PER_E).exp() * self.pinch
    }
}

/// egui's own sum is no use here, since Shift folds it onto one axis.
fn sum_of_swipes(events: &[Event]) -> Vec2 {
    let mut sum = Vec2::ZERO;
    for event in events {
        if let Event::MouseWheel { source: MouseWheelSource::Trackpad, delta, modifiers, .. } = event
            && !modifiers.command
        {
            sum += *delta;
        }
    }
    sum
}
