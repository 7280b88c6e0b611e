//! The field for an invite, and the progress of joining with it.

use eframe::egui::{self, RichText};
use engine_net::JoinProgress;

use super::{Answer, foot, name_field};
use crate::together::{fetched_share, fetched_text};
use crate::widgets::heading;

#[derive(Default)]
pub struct JoinDialog {
    pub invite: String,
    /// Whether the invite's field is to take the keyboard, with its text selected so that a paste replaces it.
    pub wants_focus: bool,
}

impl JoinDialog {
    /// `progress` is that of the attempt under way, during which only Cancel can be used.
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        name: &mut String,
        progress: Option<&JoinProgress>,
        error: Option<&str>,
    ) -> Option<Answer<String>> {
        heading(ui, "Join a game");
        ui.add_enabled_ui(progress.is_none(), |ui| {
            name_field(ui, name);
            self.invite_field(ui);
        });
        match progress {
            None => {
                ui.label("The map and its files come from the host.");
            }
            Some(JoinProgress::Connecting) => {
                ui.horizontal(|ui| {
                    ui.spinner();
                    ui.label("Connecting…");
                });
            }
            Some(JoinProgress::Fetching(fetching)) => {
                ui.add(egui::ProgressBar::new(fetched_share(fetching)).text(fetched_text(fetching)));
            }
        }
        let can_join = progress.is_none() && !self.invite.trim().is_empty();
        foot(ui, error, "Join", can_join.then(|| self.invite.clone()))
    }

    fn invite_field(&mut self, ui: &mut egui::Ui) {
        let label = ui.label(RichText::new("Invite").strong());
        let field = egui::TextEdit::singleline(&mut self.invite)
            .hint_text("Paste the line that the host sent you")
            .desired_width(f32::INFINITY);
        let mut field = field.show(ui);
        if ui.is_enabled() && !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            field.response.request_focus();
            field.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
            field.state.store(ui.ctx(), field.response.id);
        }
        field.response.response.labelled_by(label.id);
    }
}
