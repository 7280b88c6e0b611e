//! Text that is cut to fit, and messages.

use std::sync::Arc;

use eframe::egui;

/// A label that ends in an ellipsis if there is no room for all of it.
pub fn truncated_label(ui: &mut egui::Ui, text: impl Into<egui::WidgetText>) -> egui::Response {
    ui.add(egui::Label::new(text).truncate())
}

/// Says why a panel has nothing to show.
pub fn empty_state(ui: &mut egui::Ui, text: &str) {
    ui.add_space(12.0);
    ui.vertical_centered(|ui| ui.weak(text));
}

/// One line of text that ends in an ellipsis if it is wider than `width`.
pub fn clipped_text(ui: &egui::Ui, text: impl Into<egui::WidgetText>, width: f32) -> Arc<egui::Galley> {
    text.into().into_galley(ui, Some(egui::TextWrapMode::Truncate), width.max(0.0), egui::TextStyle::Body)
}

/// A message for the window, with quotation marks where the command line has backticks.
pub fn prose(message: &str) -> String {
    if !message.matches('`').count().is_multiple_of(2) {
        return message.to_owned();
    }
    let mut text = String::with_capacity(message.len());
    let mut is_quoting = false;
    for letter in message.chars() {
        if letter == '`' {
            text.push(if is_quoting { '”' } else { '“' });
            is_quoting = !is_quoting;
        } else {
            text.push(letter);
        }
    }
    text
}

/// A label that says why something was refused, or cannot be used.
pub fn error_label(ui: &mut egui::Ui, message: &str) -> egui::Response {
    ui.colored_label(ui.visuals().error_fg_color, prose(message))
}

/// A name on one line, with an ellipsis before its last letters if it is too wide, since variants differ at the end.
pub fn clipped_name(
    ui: &egui::Ui,
    name: &str,
    style: impl Fn(String) -> egui::RichText,
    width: f32,
) -> Arc<egui::Galley> {
    const LETTERS_AT_END: usize = 5;
    let whole = clipped_text(ui, style(name.to_owned()), width);
    if !whole.elided {
        return whole;
    }
    let letters: Vec<_> = name.chars().collect();
    let (start, end) = letters.split_at(letters.len().saturating_sub(LETTERS_AT_END));
    for kept in (1..start.len()).rev() {
        let shortened = start[..kept].iter().chain(&['…']).chain(end).collect();
        let galley = clipped_text(ui, style(shortened), width);
        if !galley.elided {
            return galley;
        }
    }
    whole
}
