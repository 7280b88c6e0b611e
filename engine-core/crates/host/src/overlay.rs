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

pub struct Overlay {
    pub shows_figures: bool,
    pub shows_limits: bool,
    /// Each with the time at which it goes.
    messages: Vec<(String, f64)>,
    frame_seconds: Option<f64>,
}

impl Default for Overlay {
    fn default() -> Self {
        Self { shows_figures: true, shows_limits: false, messages: Vec::new(), frame_seconds: None }
    }
}

impl Overlay {
    pub fn note(&mut self, event: &Event, now: f64) {
        let (text, seconds) = match event {
            Event::PickedUp { name, worth } => (format!("{name} +{worth}"), MESSAGE_SECONDS),
            Event::Locked { name, lacking } => (format!("Locked: it needs {lacking} more of {name}"), MESSAGE_SECONDS),
            Event::Warning(warning) => (format!("Warning: {warning}"), 3.0 * MESSAGE_SECONDS),
            Event::Other(text) => (text.clone(), MESSAGE_SECONDS),
            _ => return,
        };
        self.messages.retain(|(known, _)| *known != text);
        self.messages.push((text, now + seconds));
    }

    pub fn paint(&mut self, ui: &egui::Ui, rect: Rect, (play, camera): (&Play, &Camera), keys: &str) {
        let (painter, (now, seconds)) =
            (ui.painter_at(rect), ui.input(|input| (input.time, f64::from(input.unstable_dt))));
        let frame_seconds = *self
            .frame_seconds
            .insert(self.frame_seconds.map_or(seconds, |mean| mean + (seconds - mean) * (seconds * 4.0).min(1.0)));
        if self.shows_limits {
            paint_colliders(&painter, rect, play, camera);
        }
        if self.shows_figures {
            caption(&painter, rect, Align2::LEFT_TOP, figures(play, frame_seconds));
            caption(&painter, rect, Align2::CENTER_BOTTOM, keys.to_owned());
        }
        self.messages.retain(|(_, until)| *until > now);
        let counts = play.world().counts().map(|(name, count)| format!("{name}: {count}"));
        let newest =
            self.messages[self.messages.len().saturating_sub(MOST_MESSAGES)..].iter().map(|(text, _)| text.clone());
        let (counts, newest) = (counts.collect::<Vec<_>>().join("\n"), newest.collect::<Vec<_>>().join("\n"));
        caption(&painter, rect, Align2::RIGHT_TOP, counts);
        caption(&painter, rect.with_max_y(rect.bottom() - 56.0), Align2::CENTER_BOTTOM, newest);
    }
}

fn figures(play: &Play, frame_seconds: f64) -> String {
    let (map, zone, at) = (&play.level().map, play.zone(), play.position());
    let location = |zone| {
        let index = map.locations().index_of_zone(map.zone_index(zone)?);
        Some(map.locations().all()[index].name().map_or_else(|| format!("location {}", index + 1), str::to_owned))
    };
    let mut loaded: Vec<_> = play.loaded_zones().filter_map(|zone| location(zone.id())).collect();
    loaded.dedup();
    loaded.extend(play.is_loading().then(|| "loading…".to_owned()));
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

fn paint_colliders(painter: &Painter, rect: Rect, play: &Play, camera: &Camera) {
    let depth = |point: DVec3| camera.forward().dot(point - camera.eye) - 2.0 * camera.near;
    let on_screen = |point: DVec3| {
        let at = camera.project(point, f64::from(rect.aspect_ratio()))?.as_vec2();
        Some(rect.center() + egui::vec2(at.x, -at.y) * rect.size() / 2.0)
    };
    for [a, b, c] in play.colliders(COLLIDERS_WITHIN).into_iter().take(MOST_COLLIDER_TRIANGLES) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            // An end behind the eye is cut off.
            let cut = |end: DVec3, other: DVec3| {
                if depth(end) < 0.0 {
                    end.lerp(other, (depth(end) / (depth(end) - depth(other))).clamp(0.0, 1.0))
                } else {
                    end
                }
            };
            if let Some(ends) = on_screen(cut(from, to)).zip(on_screen(cut(to, from))) {
                painter.line_segment(
                    ends.into(),
                    egui::Stroke::new(1.0, Color32::from_rgba_unmultiplied(0, 255, 230, 110)),
                );
            }
        }
    }
}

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
