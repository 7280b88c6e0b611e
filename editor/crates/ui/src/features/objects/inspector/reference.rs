//! The widget for a property that refers to another object.

use editor_edit::wording::short_name;
use editor_session::tools::eyedropper::Purpose;
use eframe::egui::{self, RichText};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Uid;
use engine_map::project::PropertyValue;

use super::summary::TypedRow;
use crate::features::{go_to, wiring};
use crate::widgets;
use crate::workbench::Requests;

/// Fills the rest of a row with the object's name, which leads to it, and the eyedropper.
pub fn show(ui: &mut egui::Ui, level: &Level, row: &TypedRow, requests: &mut Requests) {
    let name = &row.spec.name;
    widgets::row_from_right(ui, |ui| {
        let purpose = || Purpose::Property { objects: row.holders.iter().copied().collect(), property: name.clone() };
        wiring::eyedropper_button(ui, &format!("Choose the object for {name}"), purpose, requests);
        widgets::rest_of_row(ui, |ui| {
            let Some(PropertyValue::Text(id)) = &row.value else { return ui.weak("mixed") };
            let Some(uid) = Uid::parse(id) else { return ui.weak("none") };
            let Some(target) = level.map.holder(&uid) else {
                let text = RichText::new(format!("{uid} (missing)")).color(ui.visuals().error_fg_color);
                return widgets::truncated_label(ui, text);
            };
            let tip = format!("Go to {}", short_name(&target));
            let button =
                ui.add(egui::Button::new(short_name(&target)).truncate()).accessible_name(&tip).on_hover_text(tip);
            if button.clicked() {
                go_to::other_end(target.id(), requests);
            }
            button
        });
    });
}
