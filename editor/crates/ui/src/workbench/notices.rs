//! Short messages over a corner of the viewport, which leave by themselves.
//!
//! A click must reach the button that it was aimed at. So none comes or goes while the pointer moves over them, and
//! those that stay keep their ids, and do not jump when one above them leaves.

use std::fmt::Display;
use std::time::Duration;

use eframe::egui;

use super::request::{Request, Requests};
use crate::widgets;

const MOST_SHOWN: usize = 4;
/// How long they hold still after the pointer has moved over them.
const AIMING_SECONDS: f64 = 1.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Severity {
    Info,
    Warning,
    Error,
}

struct Notice {
    severity: Severity,
    text: String,
    offer: Option<Offer>,
    /// The time at which it leaves, which is set when it is first shown.
    expires_at: Option<f64>,
}

/// A button on a notice.
struct Offer {
    button: String,
    request: Request,
}

/// The notices that have not left yet, the oldest first.
#[derive(Default)]
pub struct Notices {
    all: Vec<Notice>,
    /// The part of the window that they covered in the last frame.
    covered: Option<egui::Rect>,
    holds_still_until: f64,
}

impl Notices {
    pub fn info(&mut self, text: impl Display) {
        self.add(Severity::Info, text, None);
    }

    pub fn warn(&mut self, text: impl Display) {
        self.add(Severity::Warning, text, None);
    }

    pub fn warn_of(&mut self, warnings: impl IntoIterator<Item = impl Display>) {
        self.add_all(Severity::Warning, warnings);
    }

    pub fn errors(&mut self, errors: impl IntoIterator<Item = impl Display>) {
        self.add_all(Severity::Error, errors);
    }

    /// Adds the first few, and one notice for the rest. A kit's thousand warnings would take an hour to pass.
    fn add_all(&mut self, severity: Severity, texts: impl IntoIterator<Item = impl Display>) {
        const MOST_IN_FULL: usize = 3;
        let texts: Vec<_> = texts.into_iter().map(|text| text.to_string()).collect();
        let in_full = if texts.len() > MOST_IN_FULL { MOST_IN_FULL - 1 } else { texts.len() };
        for text in &texts[..in_full] {
            self.add(severity, text, None);
        }
        if texts.len() > in_full {
            let summary = format!("And {} more of this sort", texts.len() - in_full);
            let request = Request::immediate(move |workbench| workbench.ctx.copy_text(texts.join("\n")));
            self.add(severity, summary, Some(Offer { button: "Copy them all".to_owned(), request }));
        }
    }

    pub fn error(&mut self, text: impl Display) {
        self.add(Severity::Error, text, None);
    }

    /// Adds a notice with a button.
    pub fn offer(&mut self, text: impl Display, button: &str, request: impl Into<Request>) {
        self.add(Severity::Info, text, Some(Offer { button: button.to_owned(), request: request.into() }));
    }

    pub fn warn_and_offer(&mut self, text: impl Display, button: &str, request: impl Into<Request>) {
        self.add(Severity::Warning, text, Some(Offer { button: button.to_owned(), request: request.into() }));
    }

    /// Adds a notice, in place of any that says the same.
    fn add(&mut self, severity: Severity, text: impl Display, offer: Option<Offer>) {
        let text = text.to_string();
        self.all.retain(|notice| notice.text != text);
        self.all.push(Notice { severity, text, offer, expires_at: None });
    }

    pub fn has_unseen(&self) -> bool {
        self.all.last().is_some_and(|notice| notice.expires_at.is_none())
    }

    /// Removes the notices that have a button, since what it does may not fit another map.
    pub fn withdraw_offers(&mut self) {
        self.all.retain(|notice| notice.offer.is_none());
    }

    /// Shows the newest few at the bottom right of `within`. The others wait their turn.
    pub fn show(&mut self, ctx: &egui::Context, within: egui::Rect, requests: &mut Requests) {
        let now = ctx.input(|input| input.time);
        let end = if self.is_aimed_at(ctx, now) {
            ctx.request_repaint_after(Duration::from_secs_f64(AIMING_SECONDS));
            self.all.iter().rposition(|notice| notice.expires_at.is_some()).map_or(0, |last| last + 1)
        } else {
            self.all.retain(|notice| notice.expires_at.is_none_or(|time| time > now));
            self.all.len()
        };
        self.covered = None;
        if end == 0 {
            return;
        }
        let area = egui::Area::new(egui::Id::unique("notices")).order(egui::Order::Foreground).fade_in(false);
        let corner = within.right_bottom() - egui::vec2(12.0, 12.0);
        let room = egui::vec2((within.width() - 24.0).clamp(200.0, 440.0), ctx.content_rect().height());
        area.pivot(egui::Align2::RIGHT_BOTTOM).fixed_pos(corner).show(ctx, |ui| {
            // An area is placed by the size that it had in the last frame, so they are stacked from the corner instead.
            let builder = egui::UiBuilder::new().max_rect(egui::Align2::RIGHT_BOTTOM.anchor_size(corner, room));
            let mut stack = ui.new_child(builder.layout(egui::Layout::bottom_up(egui::Align::Max)));
            for notice in self.all[..end].iter_mut().rev().take(MOST_SHOWN) {
                let own_ids = egui::UiBuilder::new().scope_id(egui::Id::unique(("notice", &notice.text)));
                stack.scope_builder(own_ids, |ui| notice.show(ui, now, requests));
            }
            ui.set_min_size(stack.min_rect().size());
            self.covered = Some(stack.min_rect());
        });
    }

    /// Whether the pointer has just moved over them or is held down there, and has yet to click.
    fn is_aimed_at(&mut self, ctx: &egui::Context, now: f64) -> bool {
        let pointer = ctx.input(|input| input.pointer.clone());
        let is_over = pointer.latest_pos().zip(self.covered).is_some_and(|(at, covered)| covered.contains(at));
        let has_moved =
            ctx.input(|input| input.events.iter().any(|event| matches!(event, egui::Event::PointerMoved(_))));
        if is_over && (has_moved || pointer.any_down()) {
            self.holds_still_until = now + AIMING_SECONDS;
        }
        let is_aimed_at = is_over && now < self.holds_still_until;
        if pointer.any_released() {
            self.holds_still_until = now;
        }
        is_aimed_at
    }
}

impl Notice {
    fn show(&mut self, ui: &mut egui::Ui, now: f64, requests: &mut Requests) {
        let (colour, seconds) = match self.severity {
            Severity::Info => (ui.visuals().text_color(), 4.0),
            Severity::Warning => (ui.visuals().warn_fg_color, 10.0),
            Severity::Error => (ui.visuals().error_fg_color, 10.0),
        };
        let lifetime = if self.offer.is_some() { 20.0 } else { seconds };
        // A button waits for a user who is in another window, as after a merge in a terminal.
        let waits = self.offer.is_some() && !ui.input(|input| input.focused);
        let expires_at =
            if waits { f64::INFINITY } else { self.expires_at.unwrap_or(f64::INFINITY).min(now + lifetime) };
        self.expires_at = Some(expires_at);
        if expires_at > now && !waits {
            ui.request_repaint_after(Duration::from_secs_f64(expires_at - now));
        }
        let label = egui::Label::new(egui::RichText::new(widgets::prose(&self.text)).color(colour))
            .wrap()
            .halign(egui::Align::Min);
        let mut is_dismissed = false;
        egui::Frame::popup(ui.style()).show(ui, |ui| {
            if let Some(offer) = self.offer.take_if(|offer| ui.button(&offer.button).clicked()) {
                requests.push(offer.request);
                is_dismissed = true;
            }
            is_dismissed |= ui.add(label.sense(egui::Sense::CLICK)).clicked();
        });
        if is_dismissed {
            self.expires_at = Some(now);
            ui.request_repaint();
        }
    }
}
