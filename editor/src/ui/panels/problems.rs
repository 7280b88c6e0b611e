//! What is wrong with the map, and where. A click goes there.

use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_core::map::Locator;

use crate::check::{Problem, Severity};
use crate::document::{Choose, Document};
use crate::tools::Intent;
use crate::ui::actions::Action;
use crate::ui::widgets::{self, ROW_HEIGHT};
use crate::ui::{Request, Requests};

pub fn show(ui: &mut egui::Ui, document: &Document, requests: &mut Requests) {
    let problems = document.problems();
    if problems.is_empty() {
        return widgets::empty_state(ui, "No problems found");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, problems.len(), |ui, rows| {
        for problem in &problems[rows] {
            let file = if problem.spot.is_some() { "Line" } else { "project.toml, line" };
            let text = format!("{file} {}, column {}: {}", problem.line, problem.column, problem.message);
            let row = widgets::list_row(ui, false, || text.clone());
            let (icon, colour) = match problem.severity {
                Severity::Error => (icons::ICON_ERROR, ui.visuals().error_fg_color),
                Severity::Warning => (icons::ICON_WARNING, ui.visuals().warn_fg_color),
            };
            widgets::row_text(ui, row.rect, 3.0, icon.rich_text().color(colour));
            widgets::row_text(ui, row.rect, 22.0, &text);
            if row.clicked() {
                go_to(document, problem, requests);
            }
            row.on_hover_ui(|ui| {
                ui.label(format!("{}: {}", problem.code, problem.message));
                if let Some(place) =
                    problem.spot.as_ref().and_then(|spot| Locator::new(&document.level().map).place(spot))
                {
                    ui.label(RichText::new(place.source_line.trim().chars().take(200).collect::<String>()).monospace());
                }
            });
        }
    });
}

fn go_to(document: &Document, problem: &Problem, requests: &mut Requests) {
    let found = problem.spot.as_ref().and_then(|spot| Some((spot, document.level().map.zone(spot.zone?)?)));
    let Some((spot, zone)) = found else { return };
    requests.push(Intent::MakeCurrent(zone.id()));
    match zone.object_at(spot) {
        Some(object) => {
            requests.push(Choose::Only(vec![object.id()]));
            requests.push(Action::Frame);
        }
        None => requests.push(Request::FlyTo(zone.id())),
    }
}
