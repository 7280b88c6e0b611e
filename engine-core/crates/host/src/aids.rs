//! The play-test's aids: where the player is, what is loaded, what just happened, and what is solid.

use eframe::egui::{self, Align2, Color32};
use engine_level::scene::Camera;
use engine_runtime::prelude::*;
use engine_runtime::{Event, Play};

use crate::caption::{SMALL, caption};
use crate::hud::named_counts;
use crate::wire_flashes;
use crate::world_painter::WorldPainter;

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
    /// Whether the figures, the line of keys and the wires that fire are shown.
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

    /// Paints over the picture, which `ui` covers. `help` is the line that lists the keys.
    pub fn paint(&mut self, ui: &egui::Ui, play: &Play, camera: &Camera, help: &str) {
        let rect = ui.max_rect();
        let painter = WorldPainter { painter: ui.painter(), rect, camera };
        let frame_seconds = self.add_frame(ui.input(|input| f64::from(input.unstable_dt)));
        if self.shows_limits {
            paint_colliders(&painter, play);
        }
        if self.shows_statistics {
            wire_flashes::paint(&painter, play);
            caption(ui, rect, Align2::LEFT_TOP, SMALL, &statistics(play, frame_seconds));
            caption(ui, rect, Align2::CENTER_BOTTOM, SMALL, help);
        }
        let counts: Vec<_> = named_counts(play).map(|(name, count)| format!("{name}: {count}")).collect();
        caption(ui, rect, Align2::RIGHT_TOP, SMALL, &counts.join("\n"));

        let now = ui.input(|input| input.time);
        self.messages.retain(|message| message.shown_until > now);
        let newest = &self.messages[self.messages.len().saturating_sub(MOST_MESSAGES)..];
        let lines: Vec<_> = newest.iter().map(|message| message.text.as_str()).collect();
        caption(ui, rect.with_max_y(rect.bottom() - 56.0), Align2::CENTER_BOTTOM, SMALL, &lines.join("\n"));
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
fn paint_colliders(painter: &WorldPainter<'_>, play: &Play) {
    let stroke = egui::Stroke::new(1.0, Color32::from_rgba_unmultiplied(0, 255, 230, 110));
    for [a, b, c] in play.colliders(COLLIDERS_WITHIN).into_iter().take(MOST_COLLIDER_TRIANGLES) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            painter.segment(from, to, stroke);
        }
    }
}
