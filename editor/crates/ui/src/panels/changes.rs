//! What differs from another version of the map. A click goes there, and a button takes it back.

use anyhow::Result;
use editor_session::document::{Choose, Document, Moment};
use editor_session::keeping::{self, EarlierSave};
use editor_versioning::compare::{self, Difference, Differences, Subject, Unreadable, Verb, Version};
use eframe::egui::{self, Color32, RichText};
use egui_material_icons::icons;
use engine_assets::LoadMode;
use engine_level::prelude::*;

use crate::actions::{Action, Controls};
use crate::task::{Task, Watch};
use crate::viewport::{Marker, Markers};
use crate::widgets::{self, ROW_HEIGHT};
use crate::{Request, Requests, theme};

struct Found {
    moment: Moment,
    differences: Differences,
    summary: String,
    markers: Markers,
}

#[derive(Default)]
pub struct Changes {
    /// With its name. `None` is whatever was last saved.
    other: Option<(String, Version)>,
    /// Newest first.
    pub earlier: Vec<EarlierSave>,
    /// The map as it was before it last took in a change on disk.
    pub before_news: Option<Version>,
    finding: Option<Task<Found>>,
    asked_at: Option<Moment>,
    found: Option<Found>,
    search: String,
    /// The differences that pass the search, once they are known.
    rows: Option<Vec<usize>>,
}

fn colour(difference: &Difference) -> Color32 {
    match difference.verb() {
        Verb::Added => theme::ADDED,
        Verb::Removed => theme::REMOVED,
        Verb::Moved => theme::MOVED,
        _ => theme::CHANGED,
    }
}

impl Changes {
    pub fn compare_with_saved(&mut self) {
        (self.other, self.finding, self.asked_at, self.found) = (None, None, None, None);
    }

    pub fn compare_with(&mut self, name: String, version: Version) {
        self.compare_with_saved();
        self.other = Some((name, version));
    }

    /// Of the comparison that is under way.
    pub fn watch(&self) -> Option<&Watch> {
        self.finding.as_ref().map(|task| &task.watch)
    }

    pub fn markers(&self) -> Option<Markers> {
        self.found.as_ref().map(|found| found.markers.clone())
    }

    fn old(&self, document: &Document) -> Version {
        self.other.as_ref().map_or(document.saved_version(), |(_, version)| version).clone()
    }

    /// Compares again, on another thread, whenever the document has changed.
    pub fn follow(&mut self, ctx: &egui::Context, document: &Document, is_open: bool) -> Result<()> {
        if !is_open {
            self.compare_with_saved();
            return Ok(());
        }
        if let Some(found) = Task::take(&mut self.finding) {
            (self.found, self.rows) = (Some(found?), None);
        }
        // What was saved since is no longer a difference.
        self.finding.take_if(|_| {
            self.other.is_none() && !document.has_unsaved_work() && self.asked_at != Some(document.moment())
        });
        if self.finding.is_none() && self.asked_at.replace(document.moment()) != Some(document.moment()) {
            let (old, new, level, moment) =
                (self.old(document), document.current_version(), document.level().clone(), document.moment());
            self.finding = Some(Task::start(ctx, move || {
                let new = new.with_images_read(|path| Some(level.assets.lim_tex(path).map_err(Unreadable::because)));
                let differences = compare::diff(&old, &new);
                engine_base::progress::go_on()?;
                let marker = |it: &Difference| {
                    (Marker { figures: it.figures.clone(), colour: colour(it), labels: ["Before", "Now"] }, 0)
                };
                let markers = Markers::new(&level, differences.0.iter().map(marker).collect(), LoadMode::Wait);
                Ok(Found { moment, summary: differences.summary(), differences, markers })
            }));
        }
        Ok(())
    }

    /// The label of the step, the version to go back to, and what to take from it. `None` if the list is out of date.
    pub fn reversal(&self, document: &Document, row: Option<usize>) -> Option<(String, Version, Option<Vec<Subject>>)> {
        let found = self.found.as_ref().filter(|found| found.moment == document.moment())?;
        Some(match row {
            Some(row) => found
                .differences
                .0
                .get(row)
                .map(|it| (format!("Revert {}", it.title), self.old(document), Some(it.subjects())))?,
            None => (format!("Revert to {}", self.name()), self.old(document), None),
        })
    }

    fn name(&self) -> &str {
        self.other.as_ref().map_or("the saved file", |(name, _)| name)
    }

    /// The versions that there are to compare with.
    pub fn show_menu(&self, ui: &mut egui::Ui, controls: &Controls, requests: &mut Requests) {
        controls.items(
            ui,
            &[&[
                Action::CompareWithSaved,
                Action::CompareWithCommit,
                Action::CompareWithBeforeNews,
                Action::CompareWithFile,
            ]],
            requests,
        );
        ui.add_enabled_ui(!self.earlier.is_empty(), |ui| {
            ui.menu_button("Earlier saves", |ui| {
                for (index, save) in self.earlier.iter().enumerate() {
                    let text = format!("{} back, saved {}", index + 1, keeping::ago(save.time));
                    if ui.add(egui::Button::new(text).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
                        requests.push(Request::CompareWithEarlierSave(index));
                    }
                }
            })
        });
    }

    pub fn show(&mut self, ui: &mut egui::Ui, controls: &Controls, requests: &mut Requests) {
        let is_same = self.found.as_ref().is_none_or(|found| found.differences.0.is_empty());
        ui.horizontal(|ui| {
            let since = format!("Since {} {}", self.name(), icons::ICON_ARROW_DROP_DOWN.codepoint);
            egui::Popup::menu(&ui.button(since).accessible_name("Compare with"))
                .show(|ui| self.show_menu(ui, controls, requests));
            widgets::row_from_right(ui, |ui| {
                if ui.add_enabled(!is_same, egui::Button::new("Revert all")).clicked() {
                    requests.push(Request::Revert(None));
                }
                if widgets::wide_field(ui, &mut self.search, "Search changes").changed() {
                    self.rows = None;
                }
            });
        });
        let Some(found) = self.found.as_mut().filter(|_| !is_same) else {
            return widgets::empty_state(ui, if self.found.is_some() { "No differences" } else { "Comparing…" });
        };
        ui.add(egui::Label::new(RichText::new(&found.summary).strong()).truncate());
        let (search, all) = (self.search.trim().to_lowercase(), &found.differences.0);
        let passes = |it: &Difference| {
            search.is_empty() || format!("{} {}", it.title, it.details()).to_lowercase().contains(&search)
        };
        let rows = self.rows.get_or_insert_with(|| {
            let mut rows: Vec<_> = (0..all.len()).filter(|row| passes(&all[*row])).collect();
            // Declarations only follow from the rest.
            rows.sort_by_key(|row| {
                (!matches!(all[*row].subject, Subject::Zone(_)), matches!(all[*row].subject, Subject::Model(..)))
            });
            rows
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, in_view| {
            for &row in &rows[in_view] {
                ui.push_id(row, |ui| show_row(ui, (row, &all[row]), &mut found.markers, requests));
            }
        });
    }
}

fn show_row(
    ui: &mut egui::Ui,
    (index, difference): (usize, &Difference),
    markers: &mut Markers,
    requests: &mut Requests,
) {
    let (details, is_chosen) = (difference.details(), markers.chosen == Some(index));
    let row = widgets::list_row(ui, is_chosen, || format!("{}: {details}", difference.title));
    let room = widgets::row_buttons(ui, row.rect, |ui| {
        if widgets::icon_button(ui, icons::ICON_UNDO, &format!("Revert {}", difference.title)).clicked() {
            requests.push(Request::Revert(Some(index)));
        }
    });
    ui.painter().circle_filled(room.left_center() + egui::vec2(9.0, 0.0), 4.5, colour(difference));
    let shown = RichText::new(widgets::prose(&details));
    let painted = widgets::row_text(ui, room, 20.0, &difference.title);
    widgets::row_text(ui, room, painted.width() + 30.0, if is_chosen { shown } else { shown.weak() });
    if row.clicked() {
        markers.chosen = Some(index);
        requests.push(Choose::Only(difference.object.into_iter().collect()));
        markers.all[index].bounds().into_iter().for_each(|bounds| requests.push(Request::Frame(bounds)));
    }
    row.on_hover_text(widgets::prose(&details));
}
