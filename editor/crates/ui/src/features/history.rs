//! Undo, redo, and the panel that lists every step. A click on one goes to the state after it.

use editor_edit::commands::Revision;
use editor_session::document::Document;
use eframe::egui::{self, Key, RichText};

use crate::dock::Tab;
use crate::widgets::{self, ROW_HEIGHT};
use crate::workbench::keys::{ctrl, ctrl_shift};
use crate::workbench::{Action, Feature, Group, PanelContext, Registry};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[UNDO, REDO]);
    registry.add_feature::<HistoryPanel>();
}

pub const UNDO: Action = Action::new(Group::Edit, "Undo", "Undo", |workbench| {
    workbench.notices.withdraw_offers();
    workbench.session.undo();
})
.keys(&[ctrl(Key::Z)])
.enabled_when(|workbench| workbench.document().history().undo_label().is_some())
.with_subject(|workbench| workbench.document().history().undo_label())
.repeating()
.removing_last_point();

pub const REDO: Action = Action::new(Group::Edit, "Redo", "Redo", |workbench| {
    workbench.notices.withdraw_offers();
    workbench.session.redo();
})
.keys(&[ctrl(Key::Y), ctrl_shift(Key::Z)])
.mac_keys(&[ctrl_shift(Key::Z), ctrl(Key::Y)])
.enabled_when(|workbench| workbench.document().history().redo_label().is_some())
.with_subject(|workbench| workbench.document().history().redo_label())
.repeating();

#[derive(Default)]
struct HistoryPanel {
    /// The revision as of the last frame, to scroll to a step that was made elsewhere.
    last_revision: Revision,
    rows_in_view: std::ops::Range<usize>,
}

impl Feature for HistoryPanel {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::History)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        let history = context.document.history();
        let (done, steps) = history.progress();
        let oldest = history.forgotten();
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = egui::ScrollArea::vertical().auto_shrink(false);
        let has_changed = self.last_revision != history.revision();
        self.last_revision = history.revision();
        let next_row = done + 1 - oldest;
        if has_changed && !self.rows_in_view.contains(&next_row) {
            let bottom = (next_row + 1) as f32 * ROW_HEIGHT;
            area = area.vertical_scroll_offset((bottom - ui.available_height()).max(0.0));
        }
        area.show_rows(ui, ROW_HEIGHT, steps + 1 - oldest, |ui, rows| {
            self.rows_in_view = rows.clone();
            for step in rows.map(|row| row + oldest) {
                if show_step(ui, context.document, step).clicked() {
                    context.requests.run(move |workbench| {
                        workbench.cancel_drawing();
                        workbench.session.go_to_step(step);
                    });
                }
            }
        });
    }

    fn reset(&mut self) {
        *self = Self::default();
    }
}

/// Draws the row for the state after a number of steps.
fn show_step(ui: &mut egui::Ui, document: &Document, step: usize) -> egui::Response {
    let history = document.history();
    let (done, _) = history.progress();
    let label = if step == 0 {
        "As opened"
    } else if step == history.forgotten() {
        "Older steps are forgotten, to save memory"
    } else {
        history.label(step - 1).unwrap_or_default()
    };
    let row = widgets::list_row(ui, step == done, || format!("Step {step}: {label}"));
    let text = if step > done { RichText::new(label).weak() } else { RichText::new(label) };
    let painted = widgets::row_text(ui, row.rect, 6.0, text);
    if step > 0 && Some(history.revision_after(step)) == document.saved_revision() {
        widgets::row_text(ui, row.rect, painted.width() + 14.0, RichText::new("saved").weak().size(11.0));
    }
    row
}
