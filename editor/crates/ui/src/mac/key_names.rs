//! What the modifier keys are called.

use eframe::egui;

/// A hint with Ctrl and Alt under the names that this system's keyboard has for them.
pub fn key_names(ctx: &egui::Context, hint: &str) -> String {
    if !ctx.os().is_mac() {
        return hint.to_owned();
    }
    let mut text = String::new();
    for piece in hint.split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        text += match word {
            "Ctrl" => "Cmd",
            "Alt" => "Option",
            other => other,
        };
        text += &piece[word.len()..];
    }
    text
}

fn is_separator(character: char) -> bool {
    !character.is_alphanumeric() && character != '_'
}
