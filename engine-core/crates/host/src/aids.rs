//! The play-test's aids: where the player is, what is loaded, what just happened, and what is solid.

use eframe::egui::{self, Align2, Color32, Painter, Rect};
use engine_level::scene::Camera;
use engine_runtime::prelude::*;
use engine_runtime::{Event, Play};
use glam::DVec3;

const MESSAGE_SECONDS: f64 = 4.0;
const MOST_MESSAGES: usize = 5;
const COLLIDERS_WITHIN: f64 = 10.0;
const MOST_COLLIDER_TRIANGLES: usize = 6000;

/// A line about an event, which is shown for a while.
struct Message {
    text: String,
    shown_until: f64,
}

pub struct Aids {
    pub shows_statistics: bool,
    /// Whether the ground's limits, the borders of zones and the colliders are shown.
    pub shows_limits: bool,
    messages: Vec<Message>,
    /// A running mean of the seconds that a frame takes.
    frame_seconds: Option<f64>,
}

impl Default for Aids {
    fn default() -> Self {
        Self { shows_statistics: true, shows_limits: false, messages: Vec::new(), frame_seconds: None }
    }
}

impl Aids {
    /// Adds a message about an event, if it is one that the player would not otherwise notice.
    pub fn note(&mut self, event: &Event, now: f64) {
        let (text, seconds) = match event {
            Event::PickedUp { name, worth } => (format!("{name} +{worth}"), MESSAGE_SECONDS),
            Event::Locked { name, lacking } => (format!("Locked: it needs {lacking} more of {name}"), MESSAGE_SECONDS),
            Event::Warning(warning) => (format!("Warning: {warning}"), 3.0 * MESSAGE_SECONDS),
            Event::Other(text) => (text.clone(), MESSAGE_SECONDS),
            _ => return,
        };
        self.messages.retain(|message| message.text != text);
        self.messages.push(Message { text, shown_until: now + seconds });
    }

    /// Paints over the picture in `rect`. `help` is the line that lists the keys.
    pub fn paint(&mut self, ui: &egui::Ui, rect: Rect, play: &Play, camera: &Camera, help: String) {
        let painter = ui.painter_at(rect);
        let frame_seconds = self.add_frame(ui.input(|input| f64::from(input.unstable_dt)));
        if self.shows_limits {
            paint_colliders(&painter, rect, play, camera);
        }
        if self.shows_statistics {
            caption(&painter, rect, Align2::LEFT_TOP, statistics(play, frame_seconds));
            caption(&painter, rect, Align2::CENTER_BOTTOM, help);
        }
        let counts: Vec<_> = play.world().counts().map(|(name, count)| format!("{name}: {count}")).collect();
        caption(&painter, rect, Align2::RIGHT_TOP, counts.join("\n"));

        let now = ui.input(|input| input.time);
        self.messages.retain(|message| message.shown_until > now);
        let newest = &self.messages[self.messages.len().saturating_sub(MOST_MESSAGES)..];
        let lines: Vec<_> = newest.iter().map(|message| message.text.as_str()).collect();
        caption(&painter, rect.with_max_y(rect.bottom() - 56.0), Align2::CENTER_BOTTOM, lines.join("\n"));
    }

    /// Takes the length of a frame into the running mean, and gives that.
    fn add_frame(&mut self, seconds: f64) -> f64 {
        let mean = self.frame_seconds.unwrap_or(seconds);
        *self.frame_seconds.insert(mean + (seconds - mean) * (seconds * 4.0).min(1.0))
    }
}

/// Where the player is, how long a frame takes and what is loaded.
fn statistics(play: &Play, frame_seconds: f64) -> String {
    let map = &play.level().map;
    let zone = play.zone();
    let at = play.position();
    let location = |zone| {
        let index = map.locations().index_of_zone(map.zone_index(zone)?);
        Some(match map.locations().all()[index].name() {
            Some(name) => name.to_owned(),
            None => format!("location {}", index + 1),
        })
    };
    let mut loaded: Vec<_> = play.loaded_zones().filter_map(|zone| location(zone.id())).collect();
    loaded.dedup();
    if play.is_loading() {
        loaded.push("loading…".to_owned());
    }
    let (files, bytes) = play.level().assets.in_memory();
    format!(
        "{}, in {}{}\n{:.1}, {:.1}, {:.1}\n{:.1} ms a frame\nLoaded: {}\n{} zones, {} alive, {} actors\n{files} files, {:.1} MB",
        zone.title(),
        location(zone.id()).unwrap_or_default(),
        if play.is_flying() { ", flying" } else { "" },
        at.x,
        at.y,
        at.z,
        frame_seconds * 1e3,
        loaded.join(", "),
        play.loaded_zones().count(),
        play.living_zones().count(),
        play.world().actors().count(),
        bytes as f64 / 1e6,
    )
}

/// Paints the edges of the solid triangles near the player.
fn paint_colliders(painter: &Painter, rect: Rect, play: &Play, camera: &Camera) {
    let depth = |point: DVec3| camera.forward().dot(point - camera.eye) - 2.0 * camera.near;
    let on_screen = |point: DVec3| {
        let at = camera.project(point, f64::from(rect.aspect_ratio()))?.as_vec2();
        Some(rect.center() + egui::vec2(at.x, -at.y) * rect.size() / 2.0)
    };
    // An end of an edge that lies behind the eye is cut off.
    let clipped = |end: DVec3, other: DVec3| {
        if depth(end) < 0.0 { end.lerp(other, (depth(end) / (depth(end) - depth(other))).clamp(0.0, 1.0)) } else { end }
    };
    let stroke = egui::Stroke::new(1.0, Color32::from_rgba_unmultiplied(0, 255, 230, 110));
    for [a, b, c] in play.colliders(COLLIDERS_WITHIN).into_iter().take(MOST_COLLIDER_TRIANGLES) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            if let Some(start) = on_screen(clipped(from, to))
                && let Some(end) = on_screen(clipped(to, from))
            {
                painter.line_segment([start, end], stroke);
            }
        }
    }
}

/// Paints text on a dark plate, in a corner or at a side of a rectangle.
fn caption(painter: &Painter, within: Rect, corner: Align2, text: String) {
    if text.is_empty() {
        return;
    }
    let galley =
        painter.layout(text, egui::FontId::proportional(13.0), Color32::WHITE, (within.width() - 32.0).max(60.0));
    let rect = corner.align_size_within_rect(galley.size(), within.shrink(16.0));
    painter.rect_filled(rect.expand2(egui::vec2(8.0, 4.0)), 4.0, Color32::from_black_alpha(150));
    painter.galley(rect.min, galley, Color32::WHITE);
}
