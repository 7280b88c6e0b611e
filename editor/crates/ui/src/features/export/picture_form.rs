//! What a picture from above shows, and how large it is.

use editor_exchange::export::{Export, Scope, picture};
use editor_session::document::Document;
use eframe::egui;

use crate::widgets::{self, Answer};
use crate::workbench::{Popup, Requests, Workbench};

pub struct PictureForm {
    scope: Scope,
    longest_side: f64,
}

impl Default for PictureForm {
    fn default() -> Self {
        Self { scope: Scope::World, longest_side: 2048.0 }
    }
}

impl Popup for PictureForm {
    fn show(&mut self, ctx: &egui::Context, workbench: &Workbench, requests: &mut Requests) -> bool {
        let document = workbench.document();
        let level = document.level();
        let mut size = None;
        let answer = widgets::form(ctx, "Export a picture from above", "Choose the file…", 400.0, |ui| {
            widgets::labelled(ui, "Of", |ui| {
                for (name, scope) in scopes(document) {
                    ui.selectable_value(&mut self.scope, scope, name);
                }
            });
            widgets::field(ui, "Long side", &mut self.longest_side, |number| {
                number.range(16..=picture::LONGEST_SIDE).speed(16).suffix(" px")
            });
            let area = picture::area(level, document.scene(), &self.scope);
            size = area.map(|area| picture::size_for(area, self.longest_side as u32));
            ui.weak(area.zip(size).map_or("There is no ground to draw".to_owned(), |(area, [width, height])| {
                format!("{width} × {height} pixels, for {:.0} × {:.0} units", area.size().x, area.size().y)
            }));
        });
        if answer == Answer::Accepted {
            // The form stays open, since it says why there is nothing to export.
            let Some(size) = size else { return true };
            let export = Export::Picture { scope: self.scope.clone(), size };
            requests.run(move |workbench| super::choose_file_for(workbench, export));
        }
        answer == Answer::Open
    }
}

/// The parts of the map that a picture can show, each with its label.
fn scopes(document: &Document) -> Vec<(&'static str, Scope)> {
    let mut scopes = vec![("The world", Scope::World)];
    if let Some(zone) = document.current_zone() {
        let location = editor_edit::commands::zones_of_location(&document.level().map, zone.id());
        if location.len() > 1 {
            scopes.push(("This location", Scope::Zones(location)));
        }
        scopes.push(("This zone", Scope::Zones(vec![zone.id()])));
    }
    scopes
}
