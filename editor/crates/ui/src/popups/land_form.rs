//! The numbers for a grid of zones, a heightmap or a height range.

use editor_edit::commands::land::{Grid, heightmap};
use editor_edit::commands::{Command, LandEdit, tidy, zones_of_location};
use editor_edit::wording::counted;
use editor_exchange::export::Export;
use editor_session::document::Document;
use eframe::egui::{self, Key};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::ZoneId;

use crate::apply::Errand;
use crate::widgets::{self, field, pair};
use crate::{Request, Requests};

const USUAL_HILLS: f64 = 12.0;

enum Subject {
    NewMap(Grid),
    AnotherGrid(Grid),
    /// `zones` is their numbers, as typed.
    Heightmap {
        is_import: bool,
        current: ZoneId,
        zones: String,
        range: [f64; 2],
        prefers_recorded_range: bool,
    },
    HeightRange {
        zone: ZoneId,
        range: [f64; 2],
        ground: String,
    },
}

pub struct LandForm {
    subject: Subject,
    trouble: String,
}

impl LandForm {
    fn of(subject: Subject) -> Self {
        Self { subject, trouble: String::new() }
    }

    pub fn new_map() -> Self {
        Self::of(Subject::NewMap(Grid::default()))
    }

    /// Well to the right of all that there is.
    pub fn another_grid(level: &Level) -> Self {
        let right =
            level.map.zones().iter().filter_map(|zone| level.footprint(zone)).map(|it| it.max.x).reduce(f64::max);
        let (at, count) =
            (right.map_or(0.0, |right| ((right + 1000.0) / 100.0).ceil() * 100.0), level.map.locations().all().len());
        Self::of(Subject::AnotherGrid(Grid {
            at: [at, 0.0],
            location: Some(format!("location{}", count + 1)),
            ..Grid::default()
        }))
    }

    pub fn heightmap(level: &Level, current: ZoneId, is_import: bool) -> Self {
        Self::of(Subject::Heightmap {
            is_import,
            current,
            zones: numbers_of(level, &[current]),
            range: heightmap::usual_range(level, &[current]),
            prefers_recorded_range: true,
        })
    }

    pub fn height_range(document: &Document, zone: ZoneId) -> Self {
        let ground = document.zone_scene(zone).and_then(|scene| scene.ground.as_ref());
        let extent = ground.map(|it| match &it.unknown {
            Some(unknown) => format!("Its heights are unknown, because {unknown}."),
            None => format!(
                "Its ground goes from {} to {}, and stays as it is.",
                tidy(it.bounds.min.y),
                tidy(it.bounds.max.y)
            ),
        });
        Self::of(Subject::HeightRange {
            zone,
            range: ground.map_or([0.0, 64.0], |it| it.height_range),
            ground: extent.unwrap_or_default(),
        })
    }

    /// False once it has been answered.
    pub fn show(&mut self, ctx: &egui::Context, level: &Level, requests: &mut Requests) -> bool {
        let (title, verb) = match self.subject {
            Subject::NewMap(_) => ("A new map", "Create"),
            Subject::AnotherGrid(_) => ("A grid of zones, as a new location", "Add"),
            Subject::Heightmap { is_import: true, .. } => ("Import a heightmap", "Choose the image…"),
            Subject::Heightmap { .. } => ("Export a heightmap", "Choose the file…"),
            Subject::HeightRange { .. } => ("The zone's HeightRange", "Change"),
        };
        // The Enter that ends a number does not answer the form.
        let was_typing = ctx.text_edit_focused();
        let modal = widgets::modal(ctx, "land form").show(ctx, |ui| {
            ui.set_width(380.0);
            ui.heading(title);
            self.show_fields(ui, level);
            if !self.trouble.is_empty() {
                widgets::trouble(ui, &self.trouble);
            }
            widgets::dialog_buttons(ui, &[verb, "Cancel"])
        });
        match modal.inner.or((!was_typing && ctx.input(|input| input.key_pressed(Key::Enter))).then_some(0)) {
            Some(0) => self
                .request(level)
                .map(|request| requests.push(request))
                .map_err(|trouble| self.trouble = trouble)
                .is_err(),
            other => other.is_none() && !modal.should_close(),
        }
    }

    fn show_fields(&mut self, ui: &mut egui::Ui, level: &Level) {
        match &mut self.subject {
            Subject::NewMap(grid) => show_grid(ui, grid),
            Subject::AnotherGrid(grid) => {
                widgets::labelled(ui, "Location", |ui| {
                    widgets::wide_field(ui, grid.location.get_or_insert_default(), "Its name")
                });
                pair(ui, ["Middle", "X", "Z"], &mut grid.at, |it| it);
                show_grid(ui, grid);
            }
            Subject::Heightmap { is_import, current, zones, range, prefers_recorded_range } => {
                widgets::labelled(ui, "Zones", |ui| widgets::wide_field(ui, zones, "Their numbers"));
                widgets::labelled(ui, "", |ui| {
                    for (label, chosen) in
                        [("This zone", vec![*current]), ("Its whole location", zones_of_location(&level.map, *current))]
                    {
                        if ui.button(label).clicked() {
                            (*zones, *range) = (numbers_of(level, &chosen), heightmap::usual_range(level, &chosen));
                        }
                    }
                });
                let before = *range;
                pair(ui, ["Heights", "black", "white"], range, |it| it.speed(0.2));
                *prefers_recorded_range &= *range == before;
                if *is_import {
                    widgets::labelled(ui, "", |ui| {
                        ui.checkbox(prefers_recorded_range, "Unless the image records its own")
                    });
                }
                ui.weak("The image covers the rectangle around these zones, with +Z at its top.");
            }
            Subject::HeightRange { range, ground, .. } => {
                pair(ui, ["Heights", "lowest", "highest"], range, |it| it.speed(0.2));
                ui.weak(format!("{ground} An 8-bit LimTex becomes a new 16-bit PNG."));
            }
        }
    }

    fn request(&self, level: &Level) -> Result<Request, String> {
        let tried = |edit| {
            let command = Command::Land(edit);
            command.plan(level).map(|_| command.into()).map_err(|refusal| refusal.to_string())
        };
        match &self.subject {
            Subject::NewMap(grid) => Ok(Request::NewMap(grid.clone())),
            Subject::AnotherGrid(grid) => tried(LandEdit::AddGrid(grid.clone())),
            Subject::HeightRange { zone, range, .. } => tried(LandEdit::HeightRange(vec![(*zone, *range)])),
            &Subject::Heightmap { is_import, ref zones, range, prefers_recorded_range, .. } => {
                let zone = |word: &str| {
                    word.parse()
                        .ok()
                        .and_then(|it| level.map.zone_numbered(it))
                        .map(|it| it.id())
                        .ok_or(format!("There is no zone {word}"))
                };
                let zones: Vec<_> =
                    zones.split([',', ';', ' ']).filter(|word| !word.is_empty()).map(zone).collect::<Result<_, _>>()?;
                heightmap::check_range(range).map_err(|refusal| refusal.to_string())?;
                if zones.is_empty() {
                    return Err("Give the number of at least one zone".to_owned());
                }
                let errand = if is_import {
                    Errand::ImportHeightmap { zones, range, prefers_recorded_range }
                } else {
                    Errand::Export(Export::Heightmap { zones, range })
                };
                Ok(Request::ChooseFileFor(errand))
            }
        }
    }
}

fn show_grid(ui: &mut egui::Ui, grid: &mut Grid) {
    let mut count = [grid.columns, grid.rows].map(f64::from);
    pair(ui, ["Zones", "columns", "rows"], &mut count, |it| {
        it.range(1..=Grid::MOST_A_SIDE).speed(0.05).max_decimals(0)
    });
    [grid.columns, grid.rows] = count.map(|it| it.round() as u32);
    field(ui, "Zone size", &mut grid.size, |it| it.range(8.0..=4096.0).max_decimals(0));
    widgets::labelled(ui, "Ground", |ui| {
        let has_hills = grid.hills > 0.0;
        if ui.selectable_label(!has_hills, "Flat").clicked() {
            grid.hills = 0.0;
        }
        if ui.selectable_label(has_hills, "Hills").clicked() && !has_hills {
            grid.hills = USUAL_HILLS;
        }
    });
    ui.add_enabled_ui(grid.hills > 0.0, |ui| {
        field(ui, "Hill height", &mut grid.hills, |it| it.range(1.0..=500.0).speed(0.2));
        widgets::seed(ui, &mut grid.seed);
    });
    widgets::labelled(ui, "", |ui| ui.checkbox(&mut grid.backdrop, "A ring of backdrop zones around it"));
    let ring = if grid.backdrop { 2 } else { 0 };
    let [width, depth] = [grid.columns, grid.rows].map(|count| tidy(f64::from(count) * grid.size));
    ui.weak(format!(
        "{}, with {width} × {depth} units to walk in",
        counted(((grid.columns + ring) * (grid.rows + ring)) as usize, "zone")
    ));
}

fn numbers_of(level: &Level, zones: &[ZoneId]) -> String {
    zones.iter().filter_map(|zone| Some(level.map.zone(*zone)?.number()?.to_string())).collect::<Vec<_>>().join(", ")
}
