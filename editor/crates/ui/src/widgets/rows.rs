//! The rows of lists, and rows that are filled from their right end.

use eframe::egui;

use super::text::clipped_text;

/// The height of a row of a list, in points.
pub const ROW_HEIGHT: f32 = 20.0;

/// A full-width row of a list, with its background painted. The caller paints what it holds.
pub fn list_row(ui: &mut egui::Ui, is_selected: bool, name: impl Fn() -> String) -> egui::Response {
    let (rect, response) =
        ui.allocate_exact_size(egui::vec2(ui.available_width(), ROW_HEIGHT), egui::Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_selected, name()));
    if is_selected || response.hovered() {
        let fill = if is_selected { ui.visuals().selection.bg_fill } else { ui.visuals().faint_bg_color };
        ui.painter().rect_filled(rect, 3.0, fill);
    }
    response
}

/// Paints one line of text in a row, from `left` points in, and no further than the row's end.
pub fn row_text(ui: &egui::Ui, row: egui::Rect, left: f32, text: impl Into<egui::WidgetText>) -> egui::Rect {
    let galley = clipped_text(ui, text, row.width() - left - 4.0);
    let rect = egui::Align2::LEFT_CENTER.anchor_size(row.left_center() + egui::vec2(left, 0.0), galley.size());
    ui.painter().galley(rect.min, galley, ui.visuals().text_color());
    rect
}

/// A full-width row that is filled from its right end, so that the last widget can take what is left.
pub fn row_from_right<R>(ui: &mut egui::Ui, add: impl FnOnce(&mut egui::Ui) -> R) -> R {
    let size = egui::vec2(ui.available_width(), ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, egui::Layout::right_to_left(egui::Align::Center), add).inner
}

/// Whatever is left of a row that is being filled from the right, filled from the left.
pub fn rest_of_row<R>(ui: &mut egui::Ui, add: impl FnOnce(&mut egui::Ui) -> R) -> R {
    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), add).inner
}

/// Fills a row from its right end, and gives what is left of it.
pub fn row_buttons(ui: &mut egui::Ui, row: egui::Rect, add: impl FnOnce(&mut egui::Ui)) -> egui::Rect {
    let layout = egui::Layout::right_to_left(egui::Align::Center);
    let mut child = ui.new_child(egui::UiBuilder::new().max_rect(row.with_max_x(row.right() - 10.0)).layout(layout));
    child.spacing_mut().item_spacing.x = 3.0;
    add(&mut child);
    row.with_max_x(child.cursor().right().min(row.right()))
}
