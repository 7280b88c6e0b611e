//! The events and actions of a game, each of which leads to its objects.

use std::collections::VecDeque;

use editor_session::document::Document;
use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_map::ObjectId;
use engine_runtime::prelude::*;
use engine_runtime::{Happening, LogEntry, Play};

use crate::features::go_to;
use crate::widgets::{self, ROW_HEIGHT};
use crate::workbench::Requests;

const MOST_ROWS: usize = 2000;

pub struct Row {
    entry: LogEntry,
    text: String,
}

#[derive(Default)]
pub struct EventLog {
    rows: VecDeque<Row>,
    /// The game time of the newest entry that was copied. All the entries of one step arrive together.
    copied_until: Option<f64>,
    search: String,
}

impl EventLog {
    /// The rows for what has happened in a game since the newest that this has.
    pub fn new_rows(&self, play: &Play) -> Vec<Row> {
        let log = play.log();
        let first = log.partition_point(|entry| Some(entry.time) <= self.copied_until);
        log.range(first..).map(|entry| Row::of(entry, play)).collect()
    }

    pub fn extend(&mut self, rows: Vec<Row>) {
        if let Some(newest) = rows.last() {
            self.copied_until = Some(newest.entry.time);
        }
        self.rows.extend(rows);
        self.rows.drain(..self.rows.len().saturating_sub(MOST_ROWS));
    }

    /// Fills a row from the right with the button that clears the log, and the field that searches it.
    pub fn show_filter(&mut self, ui: &mut egui::Ui) {
        if ui.button("Clear").accessible_name("Clear the log").clicked() {
            self.rows.clear();
        }
        widgets::wide_field(ui, &mut self.search, "Search the log");
    }

    pub fn show(&self, ui: &mut egui::Ui, document: &Document, requests: &mut Requests) {
        let search = self.search.trim().to_lowercase();
        let is_found = |row: &&Row| search.is_empty() || row.text.to_lowercase().contains(&search);
        let rows: Vec<_> = self.rows.iter().filter(is_found).collect();
        if rows.is_empty() {
            let why = if self.rows.is_empty() { "Events and wires are listed here in play" } else { "None is found" };
            return widgets::empty_state(ui, why);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = egui::ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
        area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, in_view| {
            for index in in_view {
                ui.push_id(index, |ui| rows[index].show(ui, document, requests));
            }
        });
    }
}

impl Row {
    fn of(entry: &LogEntry, play: &Play) -> Self {
        let text = match &entry.happening {
            Happening::Event { object, event } => format!("{event}: {}", play.title_of(*object)),
            Happening::Action { source, target, action, .. } => {
                format!("{action} {}, from {}", play.title_of(*target), play.title_of(*source))
            }
            Happening::Warning(warning) => warning.clone(),
        };
        Self { entry: entry.clone(), text: widgets::prose(&text) }
    }

    fn objects(&self) -> Vec<ObjectId> {
        match self.entry.happening {
            Happening::Event { object, .. } => vec![object],
            Happening::Action { source, target, .. } => vec![source, target],
            Happening::Warning(_) => Vec::new(),
        }
    }

    fn show(&self, ui: &mut egui::Ui, document: &Document, requests: &mut Requests) {
        let icon = match self.entry.happening {
            Happening::Event { .. } => icons::ICON_BOLT.rich_text(),
            Happening::Action { .. } => icons::ICON_SUBDIRECTORY_ARROW_RIGHT.rich_text(),
            Happening::Warning(_) => icons::ICON_WARNING.rich_text().color(ui.visuals().warn_fg_color),
        };
        let row = widgets::list_row(ui, false, || self.text.clone());
        widgets::row_text(ui, row.rect, 0.0, RichText::new(format!("{:7.2}", self.entry.time)).monospace().weak());
        widgets::row_text(ui, row.rect, 60.0, icon);
        widgets::row_text(ui, row.rect, 78.0, &self.text);
        let objects = self.objects();
        if row.clicked() && !objects.is_empty() {
            go_to::objects(document, &objects, requests);
        }
        row.on_hover_text(&self.text);
    }
}
