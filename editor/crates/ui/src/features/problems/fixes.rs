//! The buttons that fix or waive one problem.

use editor_edit::check::{self, Fix, Problem, Severity, waiver};
use editor_edit::commands::Command;
use editor_session::document::Document;
use eframe::egui::{self, Button, RichText};
use egui_material_icons::icons;
use engine_assets::LoadMode;

use crate::features::palette;
use crate::widgets::{self, ROW_HEIGHT};
use crate::workbench::{Request, Requests};

/// The cache has room for the selected row and for the one with a menu open.
const MOST_CACHED: usize = 3;

/// The fixes of the problems last shown, the newest first. They are kept because finding them can take a while.
#[derive(Default)]
pub struct FixCache(Vec<CachedFixes>);

struct CachedFixes {
    document_version: u64,
    problem: Problem,
    fixes: Vec<Fix>,
}

/// A button, and what it asks for.
struct Offer {
    label: String,
    request: Request,
}

impl FixCache {
    /// Draws a menu of all that can be done about a problem.
    pub fn show_menu(&mut self, ui: &mut egui::Ui, document: &Document, problem: &Problem, requests: &mut Requests) {
        let offers = self.offers(document, problem);
        if offers.is_empty() { show_no_fix(ui) } else { show_menu_items(ui, offers, requests) }
    }

    /// Fills a row from the right with the likeliest fix, and a menu of the rest.
    pub fn show_row(
        &mut self,
        ui: &mut egui::Ui,
        width: f32,
        document: &Document,
        problem: &Problem,
        requests: &mut Requests,
    ) {
        let mut offers = self.offers(document, problem);
        if offers.is_empty() {
            return show_no_fix(ui);
        }
        let likeliest = offers.remove(0);
        if !offers.is_empty() {
            let more = widgets::icon_button(ui, icons::ICON_MORE_HORIZ, "Other fixes");
            egui::Popup::menu(&more).show(|ui| {
                for offer in offers {
                    offer.show_small(ui, requests);
                }
            });
        }
        let size = egui::vec2(width - 70.0, ROW_HEIGHT);
        ui.allocate_ui_with_layout(size, *ui.layout(), |ui| likeliest.show_small(ui, requests));
    }

    /// All that can be done about a problem, the likeliest first.
    fn offers(&mut self, document: &Document, problem: &Problem) -> Vec<Offer> {
        let level = document.level();
        let mut offers = Vec::new();
        for fix in self.fixes(document, problem) {
            offers.push(Offer::new(&fix.label, Command::Batch(fix.label.clone(), vec![fix.command.clone()])));
        }
        if problem.severity == Severity::Error
            && let Some(name) = problem.anchor.type_name(&level.map)
        {
            offers.push(Offer::new("Choose a model…", palette::relink(name.clone())));
        }
        if problem.code == "missing-file"
            && let Some(model) = problem.anchor.declaration(&level.map)
            && palette::first_missing(level, model, LoadMode::Background).is_some()
        {
            offers.push(Offer::new("Find the texture…", palette::find_texture(model.name.clone())));
        }
        let verb = if problem.is_waived { "Stop waiving" } else { "Waive" };
        if let Some(command) = waiver::toggle(level, problem) {
            offers.push(Offer::new(verb, command));
        }
        if let Some(command) = waiver::toggle_for_type(level, problem)
            && let Some(object) = problem.anchor.object(&level.map)
        {
            offers.push(Offer::new(&format!("{verb} for every {}", object.type_name()), command));
        }
        offers
    }

    fn fixes(&mut self, document: &Document, problem: &Problem) -> &[Fix] {
        let document_version = document.version();
        let is_wanted =
            |cached: &CachedFixes| cached.document_version == document_version && cached.problem == *problem;
        let cached = match self.0.iter().position(is_wanted) {
            Some(index) => self.0.remove(index),
            None => CachedFixes {
                document_version,
                problem: problem.clone(),
                fixes: check::fixes(problem, document.level()),
            },
        };
        self.0.insert(0, cached);
        self.0.truncate(MOST_CACHED);
        &self.0[0].fixes
    }
}

impl Offer {
    fn new(label: &str, request: impl Into<Request>) -> Self {
        Self { label: label.to_owned(), request: request.into() }
    }

    fn show_small(self, ui: &mut egui::Ui, requests: &mut Requests) {
        if ui.add(Button::new(&self.label).small().truncate()).on_hover_text(self.label).clicked() {
            requests.push(self.request);
        }
    }
}

fn show_menu_items(ui: &mut egui::Ui, offers: Vec<Offer>, requests: &mut Requests) {
    for offer in offers {
        if ui.button(&offer.label).on_hover_text(offer.label).clicked() {
            requests.push(offer.request);
        }
    }
}

fn show_no_fix(ui: &mut egui::Ui) {
    ui.label(RichText::new("No fix is known: edit its text").italics());
}
