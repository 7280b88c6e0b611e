//! The lowest and the highest that a zone's ground can be.

use anyhow::Result;
use editor_edit::commands::{LandEdit, tidy};
use editor_session::document::Document;
use eframe::egui;
use engine_level::Level;
use engine_map::ZoneId;

use super::form::{Form, FormPopup, checked_edit};
use crate::widgets;
use crate::workbench::{Popup, Request};

pub struct HeightRangeForm {
    zone: ZoneId,
    range: [f64; 2],
    /// A sentence on the heights that the ground has now.
    extent: String,
}

impl HeightRangeForm {
    pub fn popup(document: &Document, zone: ZoneId) -> impl Popup + use<> {
        let mut form = Self { zone, range: [0.0, 64.0], extent: String::new() };
        if let Some(ground) = document.zone_scene(zone).and_then(|scene| scene.ground.as_ref()) {
            let [low, high] = [ground.bounds.min.y, ground.bounds.max.y].map(tidy);
            form.range = ground.height_range;
            form.extent = match &ground.unknown {
                Some(unknown) => format!("Its heights are unknown, because {unknown}."),
                None => format!("Its ground goes from {low} to {high}, and stays as it is."),
            };
        }
        FormPopup::new(form)
    }
}

impl Form for HeightRangeForm {
    fn title_and_verb(&self) -> (&'static str, &'static str) {
        ("The zone's HeightRange", "Change")
    }

    fn show_fields(&mut self, ui: &mut egui::Ui, _: &Level) {
        widgets::pair(ui, "Heights", ["lowest", "highest"], &mut self.range, |field| field.speed(0.2));
        ui.weak(format!("{} An 8-bit LimTex becomes a new 16-bit PNG.", self.extent));
    }

    fn request(&self, level: &Level) -> Result<Request> {
        checked_edit(level, LandEdit::HeightRange(vec![(self.zone, self.range)]))
    }
}
