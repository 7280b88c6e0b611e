//! The ready-made dialogs for hosting and joining, which open over any game's menu.
//!
//! Each keeps what was typed into it, and gives an [`Answer`]. The session acts on that.

mod address_choice;
mod host;
mod join;

use eframe::egui::{self, RichText};
use engine_net::LONGEST_NAME;

use crate::keys::was_pressed;
use crate::widgets::large_button;

pub use address_choice::AddressChoice;
pub use host::HostDialog;
pub use join::JoinDialog;

/// Which dialog is open.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Host,
    Join,
}

/// How the user left a dialog.
pub enum Answer<T> {
    Confirmed(T),
    Cancelled,
}

fn name_field(ui: &mut egui::Ui, name: &mut String) {
    let label = ui.label(RichText::new("Your name").strong());
    ui.add(egui::TextEdit::singleline(name).char_limit(LONGEST_NAME).desired_width(220.0)).labelled_by(label.id);
    ui.add_space(4.0);
}

/// Shows the last error and the buttons. `value` is what there is to confirm, which Enter also does in a field.
fn foot<T>(ui: &mut egui::Ui, error: Option<&str>, label: &str, value: Option<T>) -> Option<Answer<T>> {
    if let Some(error) = error {
        ui.colored_label(ui.visuals().error_fg_color, error);
    }
    ui.add_space(6.0);
    let is_entered = was_pressed(ui, egui::Key::Enter) && ui.memory(|memory| memory.focused().is_none());
    let row = ui.horizontal(|ui| {
        let confirm = ui.add_enabled(value.is_some(), large_button(label).selected(value.is_some()));
        if ui.add(large_button("Cancel")).clicked() || ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            Some(Answer::Cancelled)
        } else if confirm.clicked() || is_entered {
            value.map(Answer::Confirmed)
        } else {
            None
        }
    });
    row.inner
}
