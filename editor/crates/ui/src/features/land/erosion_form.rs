//! Eroding a zone, or a whole location.

use anyhow::Result;
use editor_edit::commands::land::Erosion;
use editor_edit::commands::{Command, LandEdit, zones_of_location};
use eframe::egui;
use engine_level::Level;
use engine_map::ZoneId;

use super::form::{Form, FormPopup};
use crate::widgets;
use crate::workbench::{Popup, Request};

pub struct ErosionForm {
    zone: ZoneId,
    is_whole_location: bool,
    is_thermal: bool,
    amount: f64,
    seed: u64,
    degrees: f64,
}

impl ErosionForm {
    pub fn popup(zone: ZoneId) -> impl Popup {
        FormPopup::new(Self {
            zone,
            is_whole_location: true,
            is_thermal: false,
            amount: Erosion::USUAL_AMOUNT,
            seed: 1,
            degrees: Erosion::USUAL_DEGREES,
        })
    }
}

impl Form for ErosionForm {
    fn title_and_verb(&self) -> (&'static str, &'static str) {
        ("Erode the ground", "Erode")
    }

    fn show_fields(&mut self, ui: &mut egui::Ui, _: &Level) {
        widgets::labelled(ui, "Ground of", |ui| {
            ui.selectable_value(&mut self.is_whole_location, false, "The zone");
            ui.selectable_value(&mut self.is_whole_location, true, "The location");
        });
        widgets::labelled(ui, "Erosion", |ui| {
            ui.selectable_value(&mut self.is_thermal, false, "Hydraulic");
            ui.selectable_value(&mut self.is_thermal, true, "Thermal");
        });
        widgets::field(ui, "Amount", &mut self.amount, |number| number.range(0.01..=1.0).speed(0.005));
        if self.is_thermal {
            widgets::field(ui, "Slopes over", &mut self.degrees, widgets::slope);
            ui.weak("Steeper ground slides down, and lies as scree at its foot.");
        } else {
            widgets::seed(ui, &mut self.seed);
            ui.weak("Rain cuts gullies into the slopes, and fills the hollows.");
        }
    }

    fn request(&self, level: &Level) -> Result<Request> {
        let zones = if self.is_whole_location { zones_of_location(&level.map, self.zone) } else { vec![self.zone] };
        let erosion = if self.is_thermal {
            Erosion::Thermal { degrees: self.degrees }
        } else {
            Erosion::Hydraulic { seed: self.seed }
        };
        Ok(Command::Land(LandEdit::Erode { zones, erosion, amount: self.amount }).into())
    }
}
