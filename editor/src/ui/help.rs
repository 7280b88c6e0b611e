//! The list of keys and mouse buttons.

use eframe::egui;

use super::actions::Action;

const MOUSE: [(&str, &str); 13] = [
    ("Select", "Click"),
    ("Add to the selection", "Ctrl or Shift + click"),
    ("Snap a drag", "Hold Ctrl"),
    ("Look around", "Hold the right button"),
    ("Fly, while looking", "W A S D, E up, Q down"),
    ("Fly faster", "Shift, or the wheel"),
    ("Orbit", "Middle button, or Alt + left"),
    ("Pan", "Shift + middle, or Shift + Alt + left"),
    ("Zoom to the cursor", "Wheel, or pinch"),
    ("Change a number", "Drag its X, Y or Z in the inspector"),
    ("Walk, in play", "W A S D. The arrows walk and turn"),
    ("Run, in play", "Shift"),
    ("Look, in play", "Click, then move the mouse"),
];

/// False once it has been closed.
pub fn show(ctx: &egui::Context) -> bool {
    let keys = Action::ALL.iter().filter(|action| !action.shortcuts().is_empty()).map(|action| {
        let shortcuts: Vec<_> = action.shortcuts().iter().map(|shortcut| ctx.format_shortcut(shortcut)).collect();
        (action.label(), shortcuts.join(" or "))
    });
    let modal = egui::Modal::new(egui::Id::unique("help")).show(ctx, |ui| {
        ui.heading(Action::Help.label());
        egui::ScrollArea::vertical().max_height(ctx.content_rect().height() - 140.0).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                table(ui, "mouse", MOUSE.map(|(what, how)| (what, how.to_owned())));
                ui.add_space(24.0);
                table(ui, "keys", keys);
            });
        });
        ui.button("Close").clicked()
    });
    !modal.inner && !modal.should_close()
}

fn table(ui: &mut egui::Ui, id: &str, rows: impl IntoIterator<Item = (&'static str, String)>) {
    egui::Grid::new(id).striped(true).spacing([18.0, 2.0]).show(ui, |ui| {
        for (what, how) in rows {
            ui.label(what);
            ui.strong(how);
            ui.end_row();
        }
    });
}
