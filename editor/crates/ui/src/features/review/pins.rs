//! The notes in the viewport, each a pin with its number in the list.

use editor_session::review::{NoteId, Notes};
use eframe::egui::{self, Align2, Color32, Rect, Stroke, vec2};
use glam::DVec3;

use crate::overlay_painter::OverlayPainter;
use crate::theme;

const OPEN: Color32 = Color32::from_rgb(255, 235, 140);
const DONE: Color32 = Color32::from_gray(170);
const HEAD_RADIUS: f32 = 10.0;
const STALK: f32 = 26.0;
const MOST_LETTERS: usize = 48;

struct Pin {
    id: NoteId,
    at: DVec3,
    number: usize,
    caption: String,
    is_done: bool,
    is_chosen: bool,
}

/// The notes that are not ticked off, and the chosen one.
pub struct Pins(Vec<Pin>);

impl Pins {
    pub fn of(notes: &Notes, chosen: Option<NoteId>) -> Self {
        let mut pins = Vec::new();
        for (index, note) in notes.all().iter().enumerate() {
            let is_chosen = chosen == Some(note.id);
            if is_chosen || !note.is_done {
                let caption = format!("{}: {}", note.remark.author, start_of(&note.remark.text));
                pins.push(Pin {
                    id: note.id,
                    at: note.remark.at,
                    number: index + 1,
                    caption,
                    is_done: note.is_done,
                    is_chosen,
                });
            }
        }
        // The first gets the room for its caption.
        pins.sort_by_key(|pin| !pin.is_chosen);
        Self(pins)
    }

    /// Makes a button of each pin's head, and gives the note whose pin was clicked.
    pub fn clicked(&self, ui: &egui::Ui, overlay: &OverlayPainter) -> Option<NoteId> {
        let mut clicked = None;
        for pin in &self.0 {
            let Some(tip) = overlay.project_in_sight(pin.at) else { continue };
            let head = Rect::from_center_size(tip - vec2(0.0, STALK), egui::Vec2::splat(2.0 * HEAD_RADIUS));
            let id = egui::Id::unique(("pin", pin.id));
            let button = ui.interact(head.intersect(overlay.rect), id, egui::Sense::CLICK | egui::Sense::DRAG);
            button.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Pin {}", pin.number)));
            if button.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                clicked = Some(pin.id);
            }
        }
        clicked
    }

    pub fn paint(&self, overlay: &OverlayPainter) {
        let mut taken = Vec::new();
        for pin in &self.0 {
            let Some(tip) = overlay.project_in_sight(pin.at) else { continue };
            let head = tip - vec2(0.0, STALK);
            let colour = if pin.is_done { DONE } else { OPEN };
            let ring = if pin.is_chosen { Stroke::new(2.5, theme::ACCENT) } else { Stroke::new(1.0, Color32::BLACK) };
            overlay.painter.line_segment([tip, head], Stroke::new(4.0, Color32::from_black_alpha(140)));
            overlay.painter.line_segment([tip, head], Stroke::new(2.0, colour));
            overlay.painter.circle(head, HEAD_RADIUS, colour, ring);
            let font = egui::FontId::proportional(11.0);
            overlay.painter.text(head, Align2::CENTER_CENTER, pin.number, font, Color32::BLACK);
            if !pin.is_done {
                overlay.label(
                    head + vec2(HEAD_RADIUS + 8.0, 0.0),
                    Align2::LEFT_CENTER,
                    pin.caption.clone(),
                    &mut taken,
                );
            }
        }
    }
}

/// The first few words of a text, on one line.
fn start_of(text: &str) -> String {
    let mut start: String = text.chars().take(MOST_LETTERS).collect();
    if start.len() < text.len() {
        start.push('…');
    }
    start.replace('\n', " ")
}
