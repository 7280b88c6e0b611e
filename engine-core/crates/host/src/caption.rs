//! Text on a dark plate, over the picture of a game.

use eframe::egui::{self, Align2, Color32, Painter, Pos2, Rect};

/// The size of the text that a designer reads, in points.
pub const SMALL: f32 = 13.0;
/// The size of the text that a player reads, in points.
pub const LARGE: f32 = 19.0;
/// What text lies on.
pub const PLATE: Color32 = Color32::from_black_alpha(150);

/// Shows text in a corner, at a side or in the middle of a rectangle. Empty text shows nothing.
pub fn caption(ui: &egui::Ui, within: Rect, corner: Align2, size: f32, text: &str) {
    place_caption(ui, within, corner, size, text);
}

/// Shows a [`caption`], and gives where its text is.
pub fn place_caption(ui: &egui::Ui, within: Rect, corner: Align2, size: f32, text: &str) -> Option<Rect> {
    if text.is_empty() {
        return None;
    }
    let painter = ui.painter();
    let width = (within.width() - 32.0).max(60.0);
    let galley = painter.layout(text.to_owned(), egui::FontId::proportional(size), Color32::WHITE, width);
    let rect = corner.align_size_within_rect(galley.size(), within.shrink(16.0));
    painter.rect_filled(rect.expand2(egui::vec2(0.6, 0.3) * size), 4.0, PLATE);
    painter.galley(rect.min, galley, Color32::WHITE);
    announce(ui, rect, ui.scope_id().with(("caption", corner, text)), text);
    Some(rect)
}

/// Paints a name that stands on a point of the picture.
pub fn tag(painter: &Painter, foot: Pos2, name: &str, colour: Color32, opacity: f32) {
    let mut painter = painter.clone();
    painter.multiply_opacity(opacity);
    let galley = painter.layout_no_wrap(name.to_owned(), egui::FontId::proportional(14.0), colour);
    let rect = Align2::CENTER_BOTTOM.anchor_size(foot, galley.size());
    painter.rect_filled(rect.expand2(egui::vec2(6.0, 2.0)), 4.0, PLATE);
    painter.galley(rect.min, galley, colour);
}

/// Lets a screen reader say text that was painted. It takes no clicks away from the game.
pub fn announce(ui: &egui::Ui, rect: Rect, id: egui::Id, text: &str) {
    let response = ui.interact(rect, id, egui::Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, text));
}
