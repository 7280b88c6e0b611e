//! Shows how far a job has got if it lasts, and offers to cancel it.

use editor_session::task::TaskHandle;
use eframe::egui::{self, Key};

use crate::{progress, widgets};

/// True if the user has cancelled the job.
pub fn show(ctx: &egui::Context, title: &str, task: &TaskHandle) -> bool {
    let modal = widgets::modal(ctx, "job");
    let mut is_clicked = false;
    if progress::is_noticeable(ctx, task) {
        modal.show(ctx, |ui| {
            ui.set_width(340.0);
            ui.add(egui::Label::new(egui::RichText::new(title).heading()).truncate());
            ui.add(progress::bar(task, "Working"));
            is_clicked = widgets::dialog_buttons(ui, &["Cancel"]).is_some();
        });
    } else {
        // At first it only keeps the pointer off the panels.
        modal.backdrop_color(egui::Color32::TRANSPARENT).frame(egui::Frame::NONE).show(ctx, |_| {});
    }
    is_clicked || ctx.input(|input| input.key_pressed(Key::Escape))
}
