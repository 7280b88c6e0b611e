//! The zones and the heights that a heightmap is imported to, or exported from.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use editor_edit::commands::land::heightmap;
use editor_edit::commands::{Command, LandEdit, zones_of_location};
use editor_exchange::export::Export;
use eframe::egui;
use engine_level::Level;
use engine_map::ZoneId;

use super::form::{Form, FormPopup};
use crate::features::export;
use crate::file_chooser::Purpose;
use crate::widgets;
use crate::workspace::{Popup, Request, Workspace};

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Import,
    Export,
}

pub struct HeightmapForm {
    direction: Direction,
    current: ZoneId,
    /// The zones' numbers, as typed.
    zones: String,
    range: [f64; 2],
    /// `range` is only for an image that records none of its own.
    prefers_recorded_range: bool,
}

impl HeightmapForm {
    pub fn popup(level: &Level, current: ZoneId, direction: Direction) -> impl Popup + use<> {
        let mut form = Self { direction, current, zones: String::new(), range: [0.0; 2], prefers_recorded_range: true };
        form.choose_zones(level, &[current]);
        FormPopup::new(form)
    }

    fn choose_zones(&mut self, level: &Level, zones: &[ZoneId]) {
        let numbers: Vec<_> =
            zones.iter().filter_map(|zone| Some(level.map.zone(*zone)?.number()?.to_string())).collect();
        self.zones = numbers.join(", ");
        self.range = heightmap::usual_range(level, zones);
    }
}

impl Form for HeightmapForm {
    fn title_and_verb(&self) -> (&'static str, &'static str) {
        match self.direction {
            Direction::Import => ("Import a heightmap", "Choose the image…"),
            Direction::Export => ("Export a heightmap", "Choose the file…"),
        }
    }

    fn show_fields(&mut self, ui: &mut egui::Ui, level: &Level) {
        widgets::labelled(ui, "Zones", |ui| widgets::wide_field(ui, &mut self.zones, "Their numbers"));
        widgets::labelled(ui, "", |ui| {
            if ui.button("This zone").clicked() {
                self.choose_zones(level, &[self.current]);
            }
            if ui.button("Its whole location").clicked() {
                self.choose_zones(level, &zones_of_location(&level.map, self.current));
            }
        });
        let before = self.range;
        widgets::pair(ui, "Heights", ["black", "white"], &mut self.range, |field| field.speed(0.2));
        self.prefers_recorded_range &= self.range == before;
        if self.direction == Direction::Import {
            widgets::labelled(ui, "", |ui| {
                ui.checkbox(&mut self.prefers_recorded_range, "Unless the image records its own")
            });
        }
        ui.weak("The image covers the rectangle around these zones, with +Z at its top.");
    }

    fn request(&self, level: &Level) -> Result<Request> {
        let mut zones = Vec::new();
        for word in self.zones.split([',', ';', ' ']).filter(|word| !word.is_empty()) {
            let zone = word.parse().ok().and_then(|number| level.map.zone_numbered(number));
            zones.push(zone.with_context(|| format!("There is no zone {word}"))?.id());
        }
        let Self { direction, range, prefers_recorded_range, .. } = *self;
        heightmap::check_range(range)?;
        ensure!(!zones.is_empty(), "Give the number of at least one zone");
        Ok(Request::run(move |workspace| match direction {
            Direction::Export => export::choose_file_for(workspace, Export::Heightmap { zones, range }),
            Direction::Import => workspace.choose_file(Purpose::Heightmap, "", move |workspace, file| {
                import(workspace, file, zones, range, prefers_recorded_range);
            }),
        }))
    }
}

fn import(workspace: &mut Workspace, file: PathBuf, zones: Vec<ZoneId>, range: [f64; 2], prefers_recorded_range: bool) {
    let read = move || heightmap::read(&file);
    workspace.run_job("Reading the heightmap", read, move |workspace, heightmap| match heightmap {
        Ok(heightmap) => {
            let range = if prefers_recorded_range { heightmap.range.unwrap_or(range) } else { range };
            workspace.edit(Command::Land(LandEdit::Import { zones, image: Arc::new(heightmap.image), range }));
        }
        Err(error) => workspace.alert("The heightmap was not imported", error),
    });
}
