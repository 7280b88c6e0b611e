//! Opening the dialogs for hosting and joining, and acting on their answers.

use eframe::egui;

use crate::dialogs::{Answer, Dialog};
use crate::session::Session;
use crate::widgets::{modal, set_dialog_width};

impl Session {
    /// Opens a dialog over the menu, which asks for a name, an address and a port, and then [hosts](Session::host).
    pub fn open_host_dialog(&mut self) {
        self.host_dialog.refresh();
        self.dialog = Some(Dialog::Host);
        self.error = None;
    }

    /// Opens a dialog over the menu, which asks for a name and an invite, [joins](Session::join) and shows the
    /// progress. A guest whose game ends comes back to it, and reads why.
    pub fn open_join_dialog(&mut self) {
        self.join_dialog.wants_focus = true;
        self.dialog = Some(Dialog::Join);
        self.error = None;
    }

    pub(crate) fn show_dialog(&mut self, ctx: &egui::Context) {
        match self.dialog {
            Some(Dialog::Host) => modal(ctx, "host", |ui| self.show_host_dialog(ui)),
            Some(Dialog::Join) => modal(ctx, "join", |ui| self.show_join_dialog(ui)),
            None => {}
        }
    }

    fn show_host_dialog(&mut self, ui: &mut egui::Ui) {
        set_dialog_width(ui);
        match self.host_dialog.show(ui, &mut self.player_name, self.error.as_deref()) {
            Some(Answer::Confirmed(address)) => self.host(address),
            Some(Answer::Cancelled) => self.close_dialog(),
            None => {}
        }
    }

    fn show_join_dialog(&mut self, ui: &mut egui::Ui) {
        set_dialog_width(ui);
        match self.join_dialog.show(ui, &mut self.player_name, self.joining.as_ref(), self.error.as_deref()) {
            Some(Answer::Confirmed(invite)) => self.join(&invite),
            Some(Answer::Cancelled) if self.is_joining() => self.leave_to_menu(),
            Some(Answer::Cancelled) => self.close_dialog(),
            None => {}
        }
    }

    fn close_dialog(&mut self) {
        self.dialog = None;
        self.error = None;
    }
}
