//! Small widgets that several panels use.

use eframe::egui;

pub const ROW_HEIGHT: f32 = 20.0;

/// A button that shows an icon alone. `name` is its tooltip, and what a screen reader says.
pub fn icon_button(ui: &mut egui::Ui, icon: egui_material_icons::MaterialIcon, name: &str) -> egui::Response {
    let button = ui.add(egui::Button::new(icon.rich_text().size(15.0)).frame_when_inactive(false).small());
    button.accessible_name(name).on_hover_text(name)
}

/// A text field that fills its row.
pub fn wide_field(ui: &mut egui::Ui, text: &mut String, hint: &str) -> egui::Response {
    ui.add(egui::TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY)).accessible_name(hint)
}

/// Says why a panel has nothing to show.
pub fn empty_state(ui: &mut egui::Ui, text: &str) {
    ui.add_space(12.0);
    ui.vertical_centered(|ui| ui.weak(text));
}

/// A full-width row of a list, with its background painted. The caller paints what it holds.
pub fn list_row(ui: &mut egui::Ui, is_selected: bool, name: impl Fn() -> String) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(egui::vec2(ui.available_width(), ROW_HEIGHT), egui::Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_selected, name()));
    if is_selected || response.hovered() {
        ui.painter().rect_filled(
            rect,
            3.0,
            if is_selected { ui.visuals().selection.bg_fill } else { ui.visuals().faint_bg_color },
        );
    }
    response
}

/// One line of text that ends in an ellipsis if it is wider than `width`.
pub fn clipped_text(ui: &egui::Ui, text: impl Into<egui::WidgetText>, width: f32) -> std::sync::Arc<egui::Galley> {
    text.into().into_galley(ui, Some(egui::TextWrapMode::Truncate), width.max(0.0), egui::TextStyle::Body)
}

/// Paints one line of text in a row, from `left` points in, and no further than the row's end.
pub fn row_text(ui: &egui::Ui, row: egui::Rect, left: f32, text: impl Into<egui::WidgetText>) -> egui::Rect {
    let galley = clipped_text(ui, text, row.width() - left - 4.0);
    let rect = egui::Align2::LEFT_CENTER.anchor_size(row.left_center() + egui::vec2(left, 0.0), galley.size());
    ui.painter().galley(rect.min, galley, ui.visuals().text_color());
    rect
}

/// So that typing replaces what a text field holds.
pub fn focus_and_select_all(ui: &egui::Ui, field: egui::Id, text: &str) {
    let mut state = egui::TextEdit::load_state(ui, field).unwrap_or_default();
    let [start, end] = [0, text.chars().count()].map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(ui, field);
    if !ui.memory(|memory| memory.has_focus(field)) {
        ui.memory_mut(|memory| memory.request_focus(field));
    }
}
