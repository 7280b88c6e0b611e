//! The parts that the usual menus and dialogs share.

use eframe::egui::{self, Button, RichText};

pub fn large_button(label: &str) -> Button<'_> {
    Button::new(RichText::new(label).size(16.0)).min_size(egui::vec2(96.0, 34.0))
}

pub fn heading(ui: &mut egui::Ui, text: &str) {
    ui.label(RichText::new(text).size(24.0).strong());
}

/// Gives `ui` the width of a dialog, or as much of it as the window has.
pub fn set_dialog_width(ui: &mut egui::Ui) {
    ui.set_width((ui.content_rect().width() - 56.0).clamp(120.0, 500.0));
}

/// Shows a panel in the middle of the window, over all else.
pub fn modal(ctx: &egui::Context, name: &str, contents: impl FnOnce(&mut egui::Ui)) {
    let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(20.0);
    egui::Modal::new(egui::Id::unique(name)).frame(frame).show(ctx, |ui| {
        ui.spacing_mut().item_spacing.y = 6.0;
        contents(ui);
    });
}
