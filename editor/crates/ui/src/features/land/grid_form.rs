//! The numbers for a grid of zones: a new map, or a new location in this one.

use anyhow::Result;
use editor_edit::commands::land::{Grid, Landform};
use editor_edit::commands::{Command, LandEdit, tidy};
use editor_edit::wording::counted;
use eframe::egui;
use engine_level::Level;
use engine_level::prelude::*;

use super::form::{Form, FormPopup, checked_edit};
use crate::widgets::{self, field, pair};
use crate::workbench::{Popup, Request};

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
        self.grid.check()?;
        match self.new_map {
            Some(new_map) => Ok(new_map(self.grid.clone())),
            None => {
                // Shaping a large land takes a while, so only a small one is tried for the mistakes in the form.
                let small = Grid { at: self.grid.at, location: self.grid.location.clone(), ..Grid::default() };
                checked_edit(level, LandEdit::AddGrid(small))?;
                Ok(Command::Land(LandEdit::AddGrid(self.grid.clone())).into())
            }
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
    show_landform(ui, grid);
    widgets::labelled(ui, "", |ui| ui.checkbox(&mut grid.backdrop, "A ring of backdrop zones around it"));
    // The ring adds a zone at both ends of each row and column.
    let ring = if grid.backdrop { 2 } else { 0 };
    let [width, depth] = [grid.columns, grid.rows].map(|count| tidy(f64::from(count) * grid.size));
    ui.weak(format!(
        "{}, with {width} × {depth} units to walk in",
        counted(((grid.columns + ring) * (grid.rows + ring)) as usize, "zone")
    ));
}

fn show_landform(ui: &mut egui::Ui, grid: &mut Grid) {
    let choices = [
        ("Flat", Landform::Hills, 0.0),
        ("Hills", Landform::Hills, DEFAULT_HILL_HEIGHT),
        ("Island", Landform::Island, 0.0),
        ("Valley", Landform::Valley, 0.0),
        ("Mountains", Landform::Mountains, 0.0),
    ];
    widgets::labelled(ui, "Ground", |ui| {
        for (name, landform, hills) in choices {
            let is_on =
                grid.landform == landform && (landform != Landform::Hills || (grid.hills > 0.0) == (hills > 0.0));
            if ui.selectable_label(is_on, name).clicked() && !is_on {
                grid.landform = landform;
                grid.hills = hills;
            }
        }
    });
    // Until it is set, a landform's height goes with the size of the grid.
    let mut height = grid.peak();
    ui.add_enabled_ui(height > 0.0, |ui| {
        let name = if grid.landform == Landform::Hills { "Hill height" } else { "Peak height" };
        if field(ui, name, &mut height, |number| number.range(1.0..=4000.0).speed(0.2)).changed() {
            grid.hills = height;
        }
        widgets::seed(ui, &mut grid.seed);
    });
}
