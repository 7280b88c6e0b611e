//! The numbers for a grid of zones: a new map, or a new location in this one.

use anyhow::Result;
use editor_edit::commands::land::Grid;
use editor_edit::commands::{LandEdit, tidy};
use editor_edit::wording::counted;
use eframe::egui;
use engine_level::Level;
use engine_level::prelude::*;

use super::form::{Form, FormPopup, checked_edit};
use crate::widgets::{self, field, pair};
use crate::workspace::{Popup, Request};

/// The height that hills start with when they are switched on.
const DEFAULT_HILL_HEIGHT: f64 = 12.0;

pub struct GridForm {
    grid: Grid,
    /// What makes a new map of the grid. With none, the grid is added to the open map.
    new_map: Option<fn(Grid) -> Request>,
}

impl GridForm {
    pub fn for_new_map(new_map: fn(Grid) -> Request) -> impl Popup {
        FormPopup::new(Self { grid: Grid::default(), new_map: Some(new_map) })
    }

    /// The grid starts well to the right of all that there is.
    pub fn for_new_location(level: &Level) -> impl Popup + use<> {
        let footprints = level.map.zones().iter().filter_map(|zone| level.footprint(zone));
        let x = match footprints.map(|footprint| footprint.max.x).reduce(f64::max) {
            Some(right_edge) => ((right_edge + 1000.0) / 100.0).ceil() * 100.0,
            None => 0.0,
        };
        let location = Some(format!("location{}", level.map.locations().all().len() + 1));
        FormPopup::new(Self { grid: Grid { at: [x, 0.0], location, ..Grid::default() }, new_map: None })
    }
}

impl Form for GridForm {
    fn title_and_verb(&self) -> (&'static str, &'static str) {
        if self.new_map.is_some() { ("A new map", "Create") } else { ("A grid of zones, as a new location", "Add") }
    }

    fn show_fields(&mut self, ui: &mut egui::Ui, _: &Level) {
        if self.new_map.is_none() {
            let name = self.grid.location.get_or_insert_default();
            widgets::labelled(ui, "Location", |ui| widgets::wide_field(ui, name, "Its name"));
            pair(ui, "Middle", ["X", "Z"], &mut self.grid.at, |field| field);
        }
        show_grid(ui, &mut self.grid);
    }

    fn request(&self, level: &Level) -> Result<Request> {
        match self.new_map {
            Some(new_map) => Ok(new_map(self.grid.clone())),
            None => checked_edit(level, LandEdit::AddGrid(self.grid.clone())),
        }
    }
}

fn show_grid(ui: &mut egui::Ui, grid: &mut Grid) {
    let mut count = [grid.columns, grid.rows].map(f64::from);
    pair(ui, "Zones", ["columns", "rows"], &mut count, |number| {
        number.range(1..=Grid::MOST_A_SIDE).speed(0.05).max_decimals(0)
    });
    [grid.columns, grid.rows] = count.map(|count| count.round() as u32);
    field(ui, "Zone size", &mut grid.size, |number| number.range(8.0..=4096.0).max_decimals(0));
    widgets::labelled(ui, "Ground", |ui| {
        let has_hills = grid.hills > 0.0;
        if ui.selectable_label(!has_hills, "Flat").clicked() {
            grid.hills = 0.0;
        }
        if ui.selectable_label(has_hills, "Hills").clicked() && !has_hills {
            grid.hills = DEFAULT_HILL_HEIGHT;
        }
    });
    ui.add_enabled_ui(grid.hills > 0.0, |ui| {
        field(ui, "Hill height", &mut grid.hills, |number| number.range(1.0..=500.0).speed(0.2));
        widgets::seed(ui, &mut grid.seed);
    });
    widgets::labelled(ui, "", |ui| ui.checkbox(&mut grid.backdrop, "A ring of backdrop zones around it"));
    // The ring adds a zone at both ends of each row and column.
    let ring = if grid.backdrop { 2 } else { 0 };
    let [width, depth] = [grid.columns, grid.rows].map(|count| tidy(f64::from(count) * grid.size));
    ui.weak(format!(
        "{}, with {width} × {depth} units to walk in",
        counted(((grid.columns + ring) * (grid.rows + ring)) as usize, "zone")
    ));
}
