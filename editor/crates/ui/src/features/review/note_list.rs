//! The list of notes: a card for each, with its picture and its buttons.

use editor_session::review::{Note, NoteId, Notes};
use editor_session::storage::ago;
use eframe::egui::{self, RichText, vec2};

use super::picture_view::PictureView;
use super::thumbnails::Thumbnails;
use super::{Review, accept, discard, go_to_note};
use crate::workbench::{PanelContext, Request, Requests};
use crate::{theme, widgets};

const THUMBNAIL: egui::Vec2 = vec2(96.0, 60.0);
/// A note shows no more lines than this until it is chosen.
const LINES_AT_A_GLANCE: usize = 4;

#[derive(Default)]
pub struct NoteList {
    pub chosen: Option<NoteId>,
    must_scroll: bool,
    thumbnails: Thumbnails,
}

impl NoteList {
    pub fn choose(&mut self, id: NoteId) {
        self.chosen = Some(id);
        self.must_scroll = true;
    }

    pub fn show(&mut self, ui: &mut egui::Ui, notes: &Notes, context: &mut PanelContext<'_>) {
        self.thumbnails.begin_frame();
        if notes.all().is_empty() {
            return widgets::empty_state(ui, "No notes. Guests leave them while you host a play-test");
        }
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (index, note) in notes.all().iter().enumerate() {
                let is_chosen = self.chosen == Some(note.id);
                let is_in_map = note.accepted_as.is_some_and(|id| context.document.level().map.object(id).is_some());
                let outline = if is_chosen { theme::ACCENT } else { egui::Color32::TRANSPARENT };
                let frame =
                    egui::Frame::new().fill(ui.visuals().faint_bg_color).stroke(egui::Stroke::new(1.0, outline));
                let own_ids = egui::UiBuilder::new().scope_id(egui::Id::unique(("note", note.id)));
                let card = ui.scope_builder(own_ids, |ui| {
                    frame.corner_radius(4.0).inner_margin(6.0).show(ui, |ui| {
                        show_heading(ui, note, index + 1, context.requests);
                        self.show_body(ui, note, is_chosen, context.requests);
                        show_buttons(ui, note.id, index + 1, is_in_map, context.requests);
                    });
                });
                if is_chosen && std::mem::take(&mut self.must_scroll) {
                    card.response.scroll_to_me(None);
                }
            }
        });
    }

    fn show_body(&mut self, ui: &mut egui::Ui, note: &Note, is_chosen: bool, requests: &mut Requests) {
        ui.horizontal_top(|ui| {
            if note.picture.is_some() {
                self.show_thumbnail(ui, note, requests);
            }
            let colour = if note.is_done { ui.visuals().weak_text_color() } else { ui.visuals().text_color() };
            let font = egui::TextStyle::Body.resolve(ui.style());
            let mut job = egui::text::LayoutJob::simple(note.remark.text.clone(), font, colour, ui.available_width());
            job.wrap.max_rows = if is_chosen { usize::MAX } else { LINES_AT_A_GLANCE };
            let galley = ui.painter().layout_job(job);
            ui.add(egui::Label::new(galley).selectable(true));
        });
        if let Some(fault) = note.picture_fault.as_deref().or(self.thumbnails.fault_of(note.id)) {
            ui.add(egui::Label::new(RichText::new(format!("No picture: {fault}")).weak()).wrap());
        }
    }

    fn show_thumbnail(&mut self, ui: &mut egui::Ui, note: &Note, requests: &mut Requests) {
        let (rect, response) = ui.allocate_exact_size(THUMBNAIL, egui::Sense::CLICK);
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Picture from {}", note.remark.author))
        });
        ui.painter().rect_filled(rect, 2.0, ui.visuals().extreme_bg_color);
        if ui.is_rect_visible(rect)
            && let Some(texture) = self.thumbnails.get(ui, note)
        {
            let size = texture.size_vec2() * (THUMBNAIL / texture.size_vec2()).min_elem();
            egui::Image::new(texture).paint_at(ui, egui::Rect::from_center_size(rect.center(), size));
        }
        if response.on_hover_cursor(egui::CursorIcon::ZoomIn).clicked() {
            let note = note.clone();
            requests.run(move |workbench| match PictureView::of(&workbench.ctx, &note) {
                Ok(view) => workbench.open_popup(view),
                Err(fault) => workbench.notices.error(format!("The picture cannot be shown: {fault}")),
            });
        }
    }
}

fn show_heading(ui: &mut egui::Ui, note: &Note, number: usize, requests: &mut Requests) {
    widgets::row_from_right(ui, |ui| {
        ui.weak(ago(note.received));
        widgets::rest_of_row(ui, |ui| {
            let id = note.id;
            let mut is_done = note.is_done;
            let tick = ui.checkbox(&mut is_done, "").accessible_name(format!("Tick off note {number}"));
            if tick.on_hover_text("Tick it off").changed() {
                requests.run(move |workbench| workbench.feature_mut::<Review>().notes.set_done(id, is_done));
            }
            widgets::truncated_label(ui, RichText::new(format!("{number}  {}", note.remark.author)).strong());
        });
    });
}

fn show_buttons(ui: &mut egui::Ui, id: NoteId, number: usize, is_in_map: bool, requests: &mut Requests) {
    let button = |ui: &mut egui::Ui, text: &str, tip: &str| {
        ui.button(text).accessible_name(format!("{text} note {number}")).on_hover_text(tip).clicked()
    };
    ui.horizontal_wrapped(|ui| {
        if button(ui, "Go to", "Looks from where its author did") {
            requests.run(move |workbench| go_to_note(workbench, id));
        }
        if is_in_map {
            ui.weak("In the map");
        } else if button(ui, "Accept", "Adds it to the map as a note, with its text and its author") {
            requests.push(Request::after_gesture(move |workbench| accept(workbench, id)));
        }
        if button(ui, "Discard", "Removes it from this list, with its picture") {
            requests.run(move |workbench| discard(workbench, &[id]));
        }
    });
}
