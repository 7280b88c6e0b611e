//! The wires that have just fired, as arcs that fade from the picture.

use eframe::egui::{self, Align2, Color32, Stroke};
use engine_runtime::prelude::*;
use engine_runtime::{Happening, Play};
use glam::DVec3;

use crate::world_painter::WorldPainter;

/// For how long a wire shows, in game time, so that it stays while time is paused.
const FLASH_SECONDS: f64 = 1.5;
const MOST_FLASHES: usize = 64;
const SEGMENTS: u32 = 16;
const COLOUR: Color32 = Color32::from_rgb(255, 225, 70);

pub fn paint(painter: &WorldPainter<'_>, play: &Play) {
    let world = play.world();
    // A wire meets an object a little above where that is now, or where the map has it if it has no actor.
    let anchor = |object| {
        let origin = match world.actor_of(object).and_then(|actor| world.actor(actor)) {
            Some(actor) => actor.pose.location,
            None => play.level().map.object(object)?.world_transform().pos,
        };
        Some(origin + DVec3::Y * 0.6)
    };
    let now = world.time();
    let recent = play.log().iter().rev().take_while(|entry| now - entry.time < FLASH_SECONDS);
    let flashes = recent.filter_map(|entry| match &entry.happening {
        Happening::Action { source, target, action, .. } => {
            Some((anchor(*source)?, anchor(*target)?, action, now - entry.time))
        }
        Happening::Event { .. } | Happening::Warning(_) => None,
    });
    for (from, to, action, age) in flashes.take(MOST_FLASHES) {
        let strength = 1.0 - (age / FLASH_SECONDS).powi(2) as f32;
        paint_wire(painter, from, to, action.as_str(), strength);
    }
}

fn paint_wire(painter: &WorldPainter<'_>, from: DVec3, to: DVec3, action: &str, strength: f32) {
    let rise = (0.12 * from.distance(to)).min(4.0);
    let point = |index: u32| {
        let share = f64::from(index) / f64::from(SEGMENTS);
        from.lerp(to, share) + DVec3::Y * rise * 4.0 * share * (1.0 - share)
    };
    let colour = COLOUR.gamma_multiply(strength);
    // The dark edge keeps it plain against the sky.
    let edge = Color32::from_black_alpha(130).gamma_multiply(strength);
    for stroke in [Stroke::new(5.0, edge), Stroke::new(3.0, colour)] {
        for index in 0..SEGMENTS {
            painter.segment(point(index), point(index + 1), stroke);
        }
    }
    if let Some(end) = painter.project(to) {
        painter.painter.circle(end, 5.0, colour, Stroke::new(1.0, edge));
        for (shift, colour) in [(1.0, edge), (0.0, colour)] {
            let at = end + egui::vec2(9.0 + shift, shift);
            painter.painter.text(at, Align2::LEFT_CENTER, action, egui::FontId::proportional(15.0), colour);
        }
    }
}
