//! Text on a dark plate, over the picture of a game.

use eframe::egui::{self, Align2, Color32, Rect};

/// The size of the text that a designer reads, in points.
pub const SMALL: f32 = 13.0;
/// The size of the text that a player reads, in points.
pub const LARGE: f32 = 19.0;

/// Shows text in a corner, at a side or in the middle of a rectangle. Empty text shows nothing.
pub fn caption(ui: &egui::Ui, within: Rect, corner: Align2, size: f32, text: &str) {
    if text.is_empty() {
        return;
    }
    let painter = ui.painter();
    let width = (within.width() - 32.0).max(60.0);
    let galley = painter.layout(text.to_owned(), egui::FontId::proportional(size), Color32::WHITE, width);
    let rect = corner.align_size_within_rect(galley.size(), within.shrink(16.0));
    painter.rect_filled(rect.expand2(egui::vec2(0.6, 0.3) * size), 4.0, Color32::from_black_alpha(150));
    painter.galley(rect.min, galley, Color32::WHITE);
    // This lets a screen reader say it. It takes no clicks away from the game.
    let response = ui.interact(rect, ui.scope_id().with(("caption", corner, text)), egui::Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, text));
}
