//! The pause menu, alone and in a shared game.

use eframe::egui::{self, RichText};

use crate::session::{Request, Session};
use crate::together::keys_help;
use crate::widgets::{heading, large_button, set_dialog_width};

/// For how long the button says that it has copied the invite.
const COPIED_SECONDS: f64 = 2.0;

impl Session {
    /// Buttons to resume, start again, leave and quit, and the settings. In a shared game it also has
    /// [the invite](Session::usual_invite) and [the players](Session::usual_players).
    pub fn usual_pause_menu(&mut self, ui: &mut egui::Ui) {
        let Some(shared) = &self.shared else {
            heading(ui, "Paused");
            self.pause_buttons(ui, true, "Menu");
            ui.separator();
            return self.usual_settings(ui);
        };
        let is_host = shared.invite.is_some();
        let keys = keys_help(shared.takes_notes);
        set_dialog_width(ui);
        heading(ui, "Playing together");
        ui.label(shared.link_status.as_deref().unwrap_or("The game goes on while this menu is open."));
        self.pause_buttons(ui, is_host, if is_host { "End the game" } else { "Leave" });
        if let Some(error) = self.trouble() {
            ui.colored_label(ui.visuals().error_fg_color, error);
        }
        ui.separator();
        self.usual_invite(ui);
        self.usual_players(ui);
        ui.separator();
        ui.collapsing("Settings", |ui| self.usual_settings(ui));
        ui.weak(keys);
    }

    /// The [invite](Session::invite), with a button that copies it. It shows only for the host of a shared game.
    pub fn usual_invite(&mut self, ui: &mut egui::Ui) {
        let Some(invite) = self.invite() else { return };
        let id = ui.scope_id().with(("copied", invite));
        let now = ui.input(|input| input.time);
        let is_copied = ui.data(|data| data.get_temp::<f64>(id)).is_some_and(|at| now - at < COPIED_SECONDS);
        ui.horizontal(|ui| {
            ui.label(RichText::new("Invite").strong());
            if ui.add_sized([64.0, 20.0], egui::Button::new(if is_copied { "Copied" } else { "Copy" })).clicked() {
                ui.copy_text(invite.to_owned());
                ui.data_mut(|data| data.insert_temp(id, now));
            }
        });
        ui.add(egui::Label::new(invite).wrap());
        ui.add_space(4.0);
    }

    /// Who is in a shared game, with Remove for the host, and Go to if the host's game [has
    /// aids](crate::Game::has_aids). It shows nothing to one who plays alone.
    pub fn usual_players(&mut self, ui: &mut egui::Ui) {
        let Some(shared) = &self.shared else { return };
        ui.label(RichText::new(shared.roster.title()).strong());
        let list = egui::ScrollArea::vertical().id_salt("players").max_height(0.25 * ui.content_rect().height());
        let shown = list.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            shared.roster.show(ui)
        });
        if let Some(action) = shown.inner {
            self.request = Some(Request::Member(action));
        }
    }

    fn pause_buttons(&mut self, ui: &mut egui::Ui, can_start_again: bool, leave: &str) {
        ui.horizontal(|ui| {
            if ui.add(large_button("Resume").selected(true)).clicked() {
                self.resume();
            }
            if can_start_again && ui.add(large_button("Start again")).clicked() {
                self.play();
            }
            if ui.add(large_button(leave)).clicked() {
                self.leave_to_menu();
            }
            if ui.add(large_button("Quit")).clicked() {
                self.quit();
            }
        });
    }
}
