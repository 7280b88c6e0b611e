//! Text fields whose text goes to the objects that were selected when typing began, and only if it changed.

use std::sync::Arc;

use editor_session::document::Selection;
use eframe::egui;

use super::entry::{Entered, Entry, Field};
use crate::widgets;
use crate::workbench::Requests;

/// The field that is being typed in.
struct Draft {
    field: Field,
    targets: Selection,
    text: String,
    text_at_first: String,
}

/// The room that a field takes.
#[derive(Clone, Copy)]
pub enum Room {
    /// One line of this width.
    Line(f32),
    /// The rest of its row, and as many lines as its text needs when it is wrapped.
    Paragraph,
}

#[derive(Default)]
pub struct Typing(Option<Draft>);

impl Typing {
    /// Ends typing, and gives what was typed if it changed.
    pub fn finish(&mut self, ctx: &egui::Context) -> Option<Entry> {
        let draft = self.0.take()?;
        ctx.memory_mut(|memory| memory.surrender_focus(draft.field.id()));
        if draft.text == draft.text_at_first {
            return None;
        }
        Some(Entry { targets: draft.targets, entered: Entered::Text(draft.field, draft.text) })
    }

    /// Enter, Tab or a click elsewhere enters the text, and Escape drops it. `shown` is `None` where the objects differ.
    pub fn field(
        &mut self,
        ui: &mut egui::Ui,
        field: Field,
        shown: Option<&str>,
        width: f32,
        targets: &Selection,
        requests: &mut Requests,
    ) {
        self.hinted_field(ui, field, shown.ok_or("mixed"), Room::Line(width), targets, requests);
    }

    /// The same, in any room, with the hint to show where there is no text.
    pub fn hinted_field(
        &mut self,
        ui: &mut egui::Ui,
        field: Field,
        shown: Result<&str, &str>,
        room: Room,
        targets: &Selection,
        requests: &mut Requests,
    ) {
        let (hint, shown) = (shown.err().unwrap_or_default(), shown.unwrap_or_default());
        // Until it is typed in, a focused field follows the map, which a reload may change.
        self.0.take_if(|draft| draft.field == field && draft.text == draft.text_at_first && draft.text != shown);
        let own = self.0.as_ref().filter(|draft| draft.field == field);
        let is_own = own.is_some();
        let mut text = own.map_or(shown, |draft| &draft.text).to_owned();
        let edit =
            egui::TextEdit::singleline(&mut text).id(field.id()).hint_text(hint).align(egui::Align2::LEFT_CENTER);
        let height = ui.spacing().interact_size.y;
        let response = match room {
            Room::Line(width) => ui.add_sized([width, height], edit.desired_width(width)),
            // It is still a field of one line, so Enter commits it and a pasted line break becomes a space.
            Room::Paragraph => ui.add(edit.min_size(egui::vec2(ui.available_width(), height)).layouter(&mut wrapped)),
        };
        let response = response.accessible_name(field.name());
        let has_focus = ui.memory(|memory| memory.has_focus(response.id));
        if has_focus && !is_own {
            if let Some(entry) = self.finish(ui) {
                requests.push(entry);
            }
            self.0 = Some(Draft {
                field,
                targets: targets.clone(),
                text: shown.to_owned(),
                text_at_first: shown.to_owned(),
            });
        } else if !is_own {
            return;
        }
        if has_focus && !is_own && text == shown {
            widgets::focus_and_select_all(ui, response.id, shown);
        }
        if let Some(draft) = &mut self.0 {
            draft.text = text;
        }
        if !has_focus
            && let Some(entry) = self.finish(ui)
            && !ui.input(|input| input.key_pressed(egui::Key::Escape))
        {
            requests.push(entry);
        }
    }
}

fn wrapped(ui: &egui::Ui, text: &dyn egui::TextBuffer, width: f32) -> Arc<egui::Galley> {
    let font = egui::TextStyle::Body.resolve(ui.style());
    let colour = ui.visuals().widgets.inactive.text_color();
    let mut job = egui::text::LayoutJob::simple(text.as_str().to_owned(), font, colour, width);
    job.keep_trailing_whitespace = true;
    ui.fonts_mut(|fonts| fonts.layout_job(job))
}
