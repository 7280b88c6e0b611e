//! Short messages over a corner of the viewport, which leave by themselves.

use std::fmt::Display;
use std::time::Duration;

use eframe::egui;

use super::request::{Request, Requests};
use crate::widgets;

const MOST_SHOWN: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tone {
    Info,
    Warning,
    Error,
}

struct Notice {
    tone: Tone,
    text: String,
    /// A button, and what it does.
    offer: Option<(String, Request)>,
    /// Set when it is first shown.
    leaves_at: Option<f64>,
}

#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn info(&mut self, text: impl Display) {
        self.add(Tone::Info, text, None);
    }

    pub fn warn(&mut self, text: impl Display) {
        self.add(Tone::Warning, text, None);
    }

    pub fn warn_of(&mut self, warnings: impl IntoIterator<Item = impl Display>) {
        for warning in warnings {
            self.warn(warning);
        }
    }

    pub fn error(&mut self, text: impl Display) {
        self.add(Tone::Error, text, None);
    }

    /// Adds a notice with a button.
    pub fn offer(&mut self, text: impl Display, button: &str, request: impl Into<Request>) {
        self.add(Tone::Info, text, Some((button.to_owned(), request.into())));
    }

    pub fn warn_and_offer(&mut self, text: impl Display, button: &str, request: impl Into<Request>) {
        self.add(Tone::Warning, text, Some((button.to_owned(), request.into())));
    }

    /// The notice takes the place of any that says the same.
    fn add(&mut self, tone: Tone, text: impl Display, offer: Option<(String, Request)>) {
        let text = text.to_string();
        self.0.retain(|notice| notice.text != text);
        self.0.push(Notice { tone, text, offer, leaves_at: None });
    }

    pub fn has_unseen(&self) -> bool {
        self.0.last().is_some_and(|notice| notice.leaves_at.is_none())
    }

    /// Those that offer something, which may not fit another map.
    pub fn withdraw_offers(&mut self) {
        self.0.retain(|notice| notice.offer.is_none());
    }

    /// Shows the newest few at the bottom right of `within`. The others wait their turn.
    pub fn show(&mut self, ctx: &egui::Context, within: egui::Rect, requests: &mut Requests) {
        let now = ctx.input(|input| input.time);
        self.0.retain(|notice| notice.leaves_at.is_none_or(|time| time > now));
        if self.0.is_empty() {
            return;
        }
        let area = egui::Area::new(egui::Id::unique("notices")).order(egui::Order::Foreground).fade_in(false);
        area.pivot(egui::Align2::RIGHT_BOTTOM).fixed_pos(within.right_bottom() - egui::vec2(12.0, 12.0)).show(
            ctx,
            |ui| {
                ui.set_width((within.width() - 24.0).clamp(200.0, 440.0));
                let first = self.0.len().saturating_sub(MOST_SHOWN);
                ui.with_layout(egui::Layout::top_down(egui::Align::Max), |ui| {
                    self.0[first..].iter_mut().for_each(|it| it.show(ui, now, requests))
                });
            },
        );
    }
}

impl Notice {
    fn show(&mut self, ui: &mut egui::Ui, now: f64, requests: &mut Requests) {
        let (colour, seconds) = match self.tone {
            Tone::Info => (ui.visuals().text_color(), 4.0),
            Tone::Warning => (ui.visuals().warn_fg_color, 10.0),
            Tone::Error => (ui.visuals().error_fg_color, 10.0),
        };
        let leaves_at = *self.leaves_at.get_or_insert(now + if self.offer.is_some() { 20.0 } else { seconds });
        ui.request_repaint_after(Duration::from_secs_f64((leaves_at - now).max(0.0)));
        let label = egui::Label::new(egui::RichText::new(widgets::prose(&self.text)).color(colour))
            .wrap()
            .halign(egui::Align::Min);
        let shown = egui::Frame::popup(ui.style()).show(ui, |ui| {
            let is_dismissed = ui.add(label.sense(egui::Sense::CLICK)).clicked();
            let taken = self.offer.take_if(|(button, _)| ui.button(&*button).clicked());
            taken.map(|(_, request)| requests.push(request)).is_some() || is_dismissed
        });
        if shown.inner {
            self.leaves_at = Some(now);
            ui.request_repaint();
        }
    }
}
