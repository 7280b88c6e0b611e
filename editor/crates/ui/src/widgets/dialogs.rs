//! Dialogs and menus: their frames, their buttons and how they are answered.

use eframe::egui;

/// A menu or a submenu, which scrolls if the window is too low for it.
pub fn menu<'a>(ui: &mut egui::Ui, title: impl egui::IntoAtoms<'a>, add: impl FnOnce(&mut egui::Ui)) -> egui::Response {
    ui.menu_button(title, |ui| scroll_within_window(ui, 52.0, add)).response
}

/// Lays out what a popup holds, in a scroll area if it would not leave `spare` points of the window's height.
pub fn scroll_within_window<R>(ui: &mut egui::Ui, spare: f32, add: impl FnOnce(&mut egui::Ui) -> R) -> R {
    let height = ui.content_rect().height() - spare;
    egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, add).inner
}

/// A row of buttons to end a dialog, of which the first is the usual one. Gives the index of the one clicked.
pub fn dialog_buttons(ui: &mut egui::Ui, labels: &[&str]) -> Option<usize> {
    ui.add_space(8.0);
    let mut clicked = None;
    ui.horizontal(|ui| {
        for (index, label) in labels.iter().enumerate() {
            if dialog_button(ui, label, index == 0).clicked() {
                clicked.get_or_insert(index);
            }
        }
    });
    clicked
}

/// One of the buttons that end a dialog. The usual one is highlighted.
pub fn dialog_button(ui: &mut egui::Ui, label: &str, is_usual: bool) -> egui::Response {
    ui.add(egui::Button::new(label).selected(is_usual).min_size(egui::vec2(80.0, 26.0)))
}

/// A dialog, with room around what it holds.
pub fn modal(ctx: &egui::Context, name: &str) -> egui::Modal {
    egui::Modal::new(egui::Id::unique(name)).frame(egui::Frame::popup(&ctx.global_style()).inner_margin(14.0))
}

/// Whether a field or a list had the keyboard at the end of the last frame. Call it once a frame, after drawing a dialog
/// in which Escape should first leave those, and only then close it.
pub fn was_busy(ctx: &egui::Context) -> bool {
    let is_busy = ctx.any_popup_open() || ctx.memory(|memory| memory.focused().is_some());
    ctx.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(egui::Id::unique("dialog busy")), is_busy))
}

/// How a [`form`] stands after a frame.
#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Open,
    Accepted,
    Cancelled,
}

/// A dialog with a heading over some fields, and under them `verb` and Cancel. Enter accepts it.
pub fn form(
    ctx: &egui::Context,
    title: &str,
    verb: &str,
    width: f32,
    add_fields: impl FnOnce(&mut egui::Ui),
) -> Answer {
    // The Enter that ends a number does not answer the form.
    let was_typing = ctx.text_edit_focused();
    let shown = modal(ctx, title).show(ctx, |ui| {
        ui.set_width(width);
        ui.heading(title);
        scroll_within_window(ui, 130.0, add_fields);
        dialog_buttons(ui, &[verb, "Cancel"])
    });
    match shown.inner {
        Some(0) => Answer::Accepted,
        Some(_) => Answer::Cancelled,
        None if !was_typing && ctx.input(|input| input.key_pressed(egui::Key::Enter)) => Answer::Accepted,
        None if shown.should_close() => Answer::Cancelled,
        None => Answer::Open,
    }
}
