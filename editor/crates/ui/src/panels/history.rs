//! Every step that can be undone or redone. A click goes to the state after it.

use editor_edit::commands::Revision;
use editor_session::document::Document;
use eframe::egui::{self, RichText};

use crate::widgets::{self, ROW_HEIGHT};
use crate::{Request, Requests};

#[derive(Default)]
pub struct HistoryPanel {
    /// As of the last frame, to scroll to a step made elsewhere.
    seen: Revision,
    rows_in_view: std::ops::Range<usize>,
}

impl HistoryPanel {
    pub fn show(&mut self, ui: &mut egui::Ui, document: &Document, requests: &mut Requests) {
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
                    requests.push(Request::GoToStep(row));
                }
            }
        });
    }
}
