//! The list of differences. A click goes to one, and a button takes it back.

use editor_session::document::SelectionChange;
use editor_versioning::compare::{Difference, Subject};
use eframe::egui::{self, RichText};
use egui_material_icons::icons;

use super::comparison::colour;
use super::{Changes, compare_menu, revert};
use crate::features::camera;
use crate::features::versions::markers::Markers;
use crate::widgets::{self, ROW_HEIGHT};
use crate::workbench::{PanelContext, Requests};

impl Changes {
    pub(super) fn show(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        let PanelContext { session, controls, requests, .. } = context;
        let is_same = self.comparison.found.as_ref().is_none_or(|found| found.differences.0.is_empty());
        ui.horizontal(|ui| {
            let since = format!("Since {} {}", self.comparison.name(), icons::ICON_ARROW_DROP_DOWN.codepoint);
            egui::Popup::menu(&ui.button(since).accessible_name("Compare with"))
                .show(|ui| compare_menu(ui, session, controls, requests));
            widgets::row_from_right(ui, |ui| {
                if ui.add_enabled(!is_same, egui::Button::new("Revert all")).clicked() {
                    requests.run(|workbench| revert(workbench, None));
                }
                if widgets::wide_field(ui, &mut self.search, "Search changes").changed() {
                    self.rows = None;
                }
            });
        });
        let Some(found) = &mut self.comparison.found else { return widgets::empty_state(ui, "Comparing…") };
        if is_same {
            return widgets::empty_state(ui, "No differences");
        }
        ui.add(egui::Label::new(RichText::new(&found.summary).strong()).truncate());
        let all = &found.differences.0;
        let rows = self.rows.get_or_insert_with(|| matching_rows(all, &self.search));
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, in_view| {
            for &row in &rows[in_view] {
                ui.push_id(row, |ui| show_row(ui, row, &all[row], &mut found.markers, requests));
            }
        });
    }
}

/// The indices of the differences that match a search, in the order in which they are listed.
fn matching_rows(all: &[Difference], search: &str) -> Vec<usize> {
    let search = search.trim().to_lowercase();
    let matches = |difference: &Difference| {
        search.is_empty() || format!("{} {}", difference.title, difference.details()).to_lowercase().contains(&search)
    };
    let mut rows: Vec<_> = (0..all.len()).filter(|row| matches(&all[*row])).collect();
    // Zones come first. Model declarations come last, since they only follow from the other changes.
    rows.sort_by_key(|row| {
        (!matches!(all[*row].subject, Subject::Zone(_)), matches!(all[*row].subject, Subject::Model(..)))
    });
    rows
}

fn show_row(ui: &mut egui::Ui, index: usize, difference: &Difference, markers: &mut Markers, requests: &mut Requests) {
    let details = difference.details();
    let is_chosen = markers.chosen == Some(index);
    let row = widgets::list_row(ui, is_chosen, || format!("{}: {details}", difference.title));
    let room = widgets::row_buttons(ui, row.rect, |ui| {
        if widgets::icon_button(ui, icons::ICON_UNDO, &format!("Revert {}", difference.title)).clicked() {
            requests.run(move |workbench| revert(workbench, Some(index)));
        }
    });
    ui.painter().circle_filled(room.left_center() + egui::vec2(9.0, 0.0), 4.5, colour(difference));
    let shown = RichText::new(widgets::prose(&details));
    let painted = widgets::row_text(ui, room, 20.0, &difference.title);
    widgets::row_text(ui, room, painted.width() + 30.0, if is_chosen { shown } else { shown.weak() });
    if row.clicked() {
        markers.chosen = Some(index);
        requests.push(SelectionChange::Only(difference.object.into_iter().collect()));
        if let Some(bounds) = markers.all[index].bounds() {
            requests.push(camera::frame(bounds));
        }
    }
    row.on_hover_text(widgets::prose(&details));
}
