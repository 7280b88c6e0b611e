//! A short hint of the controls, over a corner of the viewport until it is dismissed.

use eframe::egui::{self, RichText};

use super::{COMMANDS, FIRST_STEPS, KEYS, TUTORIAL};
use crate::features::play;
use crate::mac::key_names;
use crate::widgets;
use crate::workbench::{Controls, Requests};

pub fn show(ctx: &egui::Context, viewport: egui::Rect, controls: &Controls, requests: &mut Requests) {
    let key = |action| controls.shortcut(ctx, action);
    let orbit =
        if ctx.os().is_mac() { "Two fingers or Alt + drag; pinch" } else { "Middle button or Alt + drag; the wheel" };
    let steps = [
        ("Look and fly", "Hold the right button, with W A S D".to_owned()),
        ("Orbit, zoom", key_names(ctx, orbit)),
        ("Place", "Drag a type out of the palette".to_owned()),
        ("Move", "Drag an object".to_owned()),
        ("Play", format!("{} starts, {} stops", key(play::PLAY), key(play::STOP))),
        ("Change jobs", "Land, Build, Light… beside the menus".to_owned()),
        ("Find a command", key(COMMANDS)),
    ];
    let area = egui::Area::new(egui::Id::unique("first steps")).fixed_pos(viewport.left_top() + egui::vec2(12.0, 12.0));
    area.fade_in(false).show(ctx, |ui| {
        egui::Frame::popup(ui.style()).inner_margin(12.0).show(ui, |ui| {
            ui.label(RichText::new("First steps").size(16.0).strong());
            egui::Grid::new("steps").spacing([14.0, 1.0]).min_row_height(18.0).show(ui, |ui| {
                for (what, how) in steps {
                    ui.weak(what);
                    ui.label(how);
                    ui.end_row();
                }
            });
            let all_keys = format!("All keys   {}", key(KEYS));
            match widgets::dialog_buttons(ui, &["Got it", "Tutorial", all_keys.trim_end()]) {
                Some(0) => requests.push(FIRST_STEPS),
                Some(1) => requests.push(TUTORIAL),
                Some(_) => requests.push(KEYS),
                None => {}
            }
        });
    });
}
