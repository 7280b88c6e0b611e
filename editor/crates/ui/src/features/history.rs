//! Undo, redo, and the panel that lists every step. A click on one goes to the state after it.

use editor_edit::commands::Revision;
use editor_session::document::Document;
use eframe::egui::{self, Key, RichText};

use crate::dock::Tab;
use crate::widgets::{self, ROW_HEIGHT};
use crate::workspace::keys::{ctrl, ctrl_shift};
use crate::workspace::{Action, Feature, Group, PanelContext, Registry, Requests};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[UNDO, REDO]);
    registry.add_feature::<HistoryPanel>();
}

pub const UNDO: Action = Action::new(Group::Edit, "Undo", "Undo", |workspace| {
    workspace.notices.withdraw_offers();
    workspace.session.undo();
})
.keys(&[ctrl(Key::Z)])
.enabled_when(|workspace| workspace.document().history().undo_label().is_some())
.with_subject(|workspace| workspace.document().history().undo_label())
.repeating()
.removing_last_point();

pub const REDO: Action = Action::new(Group::Edit, "Redo", "Redo", |workspace| {
    workspace.notices.withdraw_offers();
    workspace.session.redo();
})
.keys(&[ctrl(Key::Y), ctrl_shift(Key::Z)])
.enabled_when(|workspace| workspace.document().history().redo_label().is_some())
.with_subject(|workspace| workspace.document().history().redo_label())
.repeating();

#[derive(Default)]
struct HistoryPanel {
    /// As of the last frame, to scroll to a step made elsewhere.
    seen: Revision,
    rows_in_view: std::ops::Range<usize>,
}

impl Feature for HistoryPanel {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::History)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        self.show(ui, context.document, context.requests);
    }

    fn reset(&mut self) {
        *self = Self::default();
    }
}

impl HistoryPanel {
    fn show(&mut self, ui: &mut egui::Ui, document: &Document, requests: &mut Requests) {
        let history = document.history();
        let ((done, steps), first) = (history.progress(), history.forgotten());
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = egui::ScrollArea::vertical().auto_shrink(false);
        if std::mem::replace(&mut self.seen, history.revision()) != history.revision()
            && !self.rows_in_view.contains(&(done + 1 - first))
        {
            area =
                area.vertical_scroll_offset(((done + 2 - first) as f32 * ROW_HEIGHT - ui.available_height()).max(0.0));
        }
        area.show_rows(ui, ROW_HEIGHT, steps + 1 - first, |ui, rows| {
            self.rows_in_view = rows.clone();
            for row in rows.map(|row| row + first) {
                let label = match row {
                    0 => "As opened",
                    _ if row == first => "Older steps are forgotten, to save memory",
                    _ => history.label(row - 1).unwrap_or_default(),
                };
                let response = widgets::list_row(ui, row == done, || format!("Step {row}: {label}"));
                let text = if row > done { RichText::new(label).weak() } else { RichText::new(label) };
                let painted = widgets::row_text(ui, response.rect, 6.0, text);
                if row > 0 && Some(history.revision_after(row)) == document.saved_revision() {
                    widgets::row_text(
                        ui,
                        response.rect,
                        painted.width() + 14.0,
                        RichText::new("saved").weak().size(11.0),
                    );
                }
                if response.clicked() {
                    requests.run(move |workspace| {
                        workspace.cancel_drawing();
                        workspace.session.go_to_step(row);
                    });
                }
            }
        });
    }
}
