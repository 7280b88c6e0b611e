//! The small buttons in the rows of the outliner and the draw list.

use editor_session::document::VisibilityChange;
use eframe::egui;
use egui_material_icons::{MaterialIcon, icons};
use engine_level::scene::Marks;

use crate::widgets::ROW_HEIGHT;
use crate::workbench::Requests;

/// An icon in a row that takes its own clicks, with its centre `x` points into the window.
fn button(
    ui: &egui::Ui,
    row: &egui::Response,
    x: f32,
    icon: MaterialIcon,
    name: &str,
    is_strong: bool,
) -> egui::Response {
    let centre = egui::pos2(x, row.rect.center().y);
    let rect = egui::Rect::from_center_size(centre, egui::Vec2::splat(ROW_HEIGHT));
    let button = ui.interact(rect, row.id.with(x as i32), egui::Sense::CLICK);
    button.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
    let colour =
        if is_strong || button.hovered() { ui.visuals().strong_text_color() } else { ui.visuals().weak_text_color() };
    ui.painter().text(centre, egui::Align2::CENTER_CENTER, icon.codepoint, egui::FontId::proportional(14.0), colour);
    button
}

/// The arrow that shows or hides what is under a row, `left` points into it. True if it was clicked.
pub fn arrow(ui: &egui::Ui, row: &egui::Response, left: f32, is_expanded: bool, title: &str) -> bool {
    let (icon, verb) =
        if is_expanded { (icons::ICON_EXPAND_MORE, "Collapse") } else { (icons::ICON_CHEVRON_RIGHT, "Expand") };
    button(ui, row, row.rect.left() + left + ROW_HEIGHT / 2.0, icon, &format!("{verb} {title}"), true).clicked()
}

/// What the switches at the end of a row are for, and how they stand.
pub struct Switches<'a> {
    pub title: &'a str,
    pub marks: Marks,
    pub is_locked: bool,
    pub is_hidden: bool,
}

impl Switches<'_> {
    /// Draws those that are set, and the others while the pointer is over the row.
    pub fn show(self, ui: &egui::Ui, row: &egui::Response, requests: &mut Requests) {
        let is_clicked = |slot: f32, is_set: bool, [unset, set]: [(MaterialIcon, &str); 2]| {
            let (icon, verb) = if is_set { set } else { unset };
            let x = row.rect.right() - slot * ROW_HEIGHT;
            (is_set || row.contains_pointer())
                && button(ui, row, x, icon, &format!("{verb} {}", self.title), is_set).on_hover_text(verb).clicked()
        };
        if is_clicked(1.0, self.is_locked, [(icons::ICON_LOCK_OPEN, "Lock"), (icons::ICON_LOCK, "Unlock")]) {
            let change = if self.is_locked { VisibilityChange::Unlock } else { VisibilityChange::Lock };
            requests.push(change(self.marks.clone()));
        }
        if is_clicked(2.0, self.is_hidden, [(icons::ICON_VISIBILITY, "Hide"), (icons::ICON_VISIBILITY_OFF, "Show")]) {
            let change = if self.is_hidden { VisibilityChange::Show } else { VisibilityChange::Hide };
            requests.push(change(self.marks));
        }
    }
}

/// The part of a row that the switches leave for text.
pub fn room_for_text(row: egui::Rect) -> egui::Rect {
    row.with_max_x(row.right() - 2.4 * ROW_HEIGHT)
}
