//! The import sheet: every model of a kit with its picture and its size, and settings for all of them or for some.

mod decisions;
mod list;
mod side;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use editor_edit::wording::counted;
use editor_exchange::import::{Importer, Kit, Proposal, Standing};
use eframe::egui;
use engine_level::Level;
use engine_level::prelude::*;

use crate::portraits::{Portraits, Subject};
use crate::widgets;
use crate::workbench::{Popup, Requests, Workbench};
use decisions::Settings;

pub use decisions::Decisions;

const SIDE_WIDTH: f32 = 280.0;

pub struct Sheet {
    /// It is taken when the designer agrees.
    kit: Option<Kit>,
    rows: Rows,
    portraits: Rc<RefCell<Portraits>>,
    error: String,
    import: Import,
}

/// What carries out the designer's decisions.
type Import = fn(&mut Workbench, Kit, Decisions);

/// The types that the kit would give, and what the designer has done with them.
#[derive(Default)]
struct Rows {
    proposed: Vec<Proposal>,
    /// The same, with the decisions applied.
    decided: Vec<Proposal>,
    is_taken: Vec<bool>,
    decisions: Decisions,
    search: String,
    selected: BTreeSet<usize>,
    /// The row that was clicked last. It is pictured large, and a range starts there.
    anchor: usize,
}

impl Rows {
    fn replace(&mut self, proposed: Vec<Proposal>) {
        self.decided = proposed.iter().map(|proposal| self.decisions.applied_to(proposal)).collect();
        self.is_taken = proposed.iter().map(|proposal| self.decisions.takes(proposal)).collect();
        self.proposed = proposed;
        self.selected.clear();
        self.anchor = 0;
    }

    /// The rows that the search leaves.
    fn listed(&self) -> Vec<usize> {
        let search = self.search.trim().to_lowercase();
        // This goes by what was proposed, so that a row does not vanish while its name or category is typed.
        let matches = |row: &usize| {
            let proposed = &self.proposed[*row].object_type;
            let category = proposed.category.as_deref().unwrap_or_default();
            proposed.declaration.name.folded().contains(&search) || category.to_lowercase().contains(&search)
        };
        (0..self.proposed.len()).filter(matches).collect()
    }

    /// The rows that a setting is for: those that are selected, or with none all that are listed.
    fn targets(&self) -> Vec<usize> {
        if self.selected.is_empty() { self.listed() } else { self.selected.iter().copied().collect() }
    }

    fn change(&mut self, rows: &[usize], change: impl Fn(&mut Settings)) {
        for &row in rows {
            self.decisions.change(&self.proposed[row], &change);
            self.decided[row] = self.decisions.applied_to(&self.proposed[row]);
            self.is_taken[row] = self.decisions.takes(&self.proposed[row]);
        }
    }

    /// How many types would be added, and how many updated.
    fn counts(&self) -> (usize, usize) {
        let taken = || (0..self.proposed.len()).filter(|row| self.is_taken[*row]);
        let is_new = |row: &usize| self.proposed[*row].standing == Standing::New;
        let changes = |row: &usize| {
            self.proposed[*row].standing == Standing::Changed
                || self.proposed[*row].object_type != self.decided[*row].object_type
        };
        (taken().filter(is_new).count(), taken().filter(|row| !is_new(row) && changes(row)).count())
    }
}

/// What both halves of the sheet draw from.
struct Context<'a> {
    kit: &'a Kit,
    level: &'a Level,
    portraits: &'a mut Portraits,
}

impl Context<'_> {
    fn subject(&self, decided: &Proposal) -> Subject {
        let model = &self.kit.models[decided.model];
        let mut future = decided.object_type.clone();
        for (name, image) in &model.stray_textures {
            future.model_settings.textures.insert(name.clone(), image.to_string_lossy().into_owned());
        }
        Subject::of_file(self.level.assets.root(), &model.file, &future)
    }
}

impl Sheet {
    pub fn new(kit: Kit, proposals: Vec<Proposal>, portraits: Rc<RefCell<Portraits>>, import: Import) -> Self {
        let mut rows = Rows::default();
        rows.replace(proposals);
        Self { kit: Some(kit), rows, portraits, error: String::new(), import }
    }

    /// Draws all but the buttons at its end.
    fn show_body(&mut self, ui: &mut egui::Ui, level: &Level) {
        let Some(kit) = &self.kit else { return };
        let screen = ui.content_rect().size();
        let size = egui::vec2((screen.x - 80.0).min(1020.0), (screen.y - 190.0).min(640.0));
        ui.set_width(size.x);
        show_heading(ui, kit);
        let choices = self.rows.decisions.choices.clone();
        let mut context = Context { kit, level, portraits: &mut self.portraits.borrow_mut() };
        let (body, _) = ui.allocate_exact_size(size, egui::Sense::hover());
        let (left, right) = body.split_left_right_at_x(body.right() - SIDE_WIDTH);
        // The large picture is asked for first.
        let mut side = ui.new_child(egui::UiBuilder::new().id_salt("side").max_rect(right));
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show(&mut side, |ui| side::show(ui, &mut self.rows, &mut context));
        let mut list =
            ui.new_child(egui::UiBuilder::new().id_salt("list").max_rect(left.with_max_x(left.right() - 12.0)));
        list::show(&mut list, &mut self.rows, &mut context);
        if choices != self.rows.decisions.choices {
            match Importer::new(level) {
                Ok(importer) => self.rows.replace(importer.propose(level, kit, &self.rows.decisions.choices)),
                Err(error) => self.error = format!("{error:#}"),
            }
        }
    }
}

impl Popup for Sheet {
    fn allows_closing(&mut self) -> bool {
        self.error = "Import these models, or cancel, first".to_owned();
        false
    }

    fn show(&mut self, ctx: &egui::Context, workbench: &Workbench, requests: &mut Requests) -> bool {
        let modal = widgets::modal(ctx, "import sheet").show(ctx, |ui| {
            self.show_body(ui, workbench.document().level());
            ui.add_space(8.0);
            let (added, updated) = self.rows.counts();
            let buttons = ui.horizontal(|ui| {
                let import =
                    ui.add_enabled_ui(added + updated > 0, |ui| widgets::dialog_button(ui, "Import", true)).inner;
                let cancel = widgets::dialog_button(ui, "Cancel", false);
                ui.weak(match (added, updated) {
                    (0, 0) => "There is nothing to add or update".to_owned(),
                    (_, 0) => format!("Adds {}", counted(added, "type")),
                    _ => format!("Adds {}, and updates {updated}", counted(added, "type")),
                });
                widgets::error_label(ui, &self.error);
                let was_busy = widgets::was_busy(ctx);
                let pressed = |key| !was_busy && ui.input(|input| input.key_pressed(key));
                (
                    import.clicked() || (import.enabled() && pressed(egui::Key::Enter)),
                    cancel.clicked() || pressed(egui::Key::Escape),
                )
            });
            buttons.inner
        });
        let (imports, cancels) = modal.inner;
        if imports && let Some(kit) = self.kit.take() {
            let decisions = std::mem::take(&mut self.rows.decisions);
            let import = self.import;
            requests.run(move |workbench| import(workbench, kit, decisions));
        }
        !imports && !cancels
    }
}

fn show_heading(ui: &mut egui::Ui, kit: &Kit) {
    ui.horizontal(|ui| {
        ui.heading(format!("Import {}", counted(kit.models.len(), "model")));
        if kit.twins > 0 {
            ui.weak(format!(
                "Passed over: {} of the same models, in other formats or less detail",
                counted(kit.twins, "file")
            ));
        }
        let faults: Vec<_> = kit.failures.iter().chain(&kit.skipped).collect();
        if !faults.is_empty() {
            let label = egui::RichText::new(format!("{} left out…", counted(faults.len(), "file")))
                .color(ui.visuals().error_fg_color);
            ui.menu_button(label, |ui| {
                ui.set_width(620.0);
                egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                    for fault in faults {
                        ui.add(egui::Label::new(widgets::prose(fault)).wrap());
                    }
                });
            });
        }
    });
}
