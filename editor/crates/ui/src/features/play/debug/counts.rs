//! The counts of a game, to see and to set.

use eframe::egui;
use egui_material_icons::icons;

use crate::features::play::tab::PlayTab;
use crate::widgets;
use crate::workbench::Requests;

#[derive(Default)]
pub struct Counts {
    pub all: Vec<(String, f64)>,
    /// What has been typed as the name of a count to give one of. A count is only listed once it has changed.
    typed_name: String,
}

impl Counts {
    pub fn show(&mut self, ui: &mut egui::Ui, requests: &mut Requests) {
        ui.strong("Counts");
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (name, count) in &self.all {
                ui.push_id(name, |ui| show_count(ui, name, *count, requests));
            }
            self.show_giving(ui, requests);
        });
    }

    fn show_giving(&mut self, ui: &mut egui::Ui, requests: &mut Requests) {
        widgets::row_from_right(ui, |ui| {
            let is_clicked = widgets::icon_button(ui, icons::ICON_ADD, "Give one").clicked();
            let field = widgets::wide_field(ui, &mut self.typed_name, "Name of a count");
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            if (is_clicked || is_entered) && !self.typed_name.trim().is_empty() {
                change(std::mem::take(&mut self.typed_name).trim(), |count| count + 1.0, requests);
            }
        });
    }
}

fn show_count(ui: &mut egui::Ui, name: &str, mut count: f64, requests: &mut Requests) {
    widgets::row_from_right(ui, |ui| {
        let number = widgets::number(&mut count).speed(0.05).max_decimals(0);
        if ui.add(number).accessible_name(format!("Count of {name}")).changed() && count.is_finite() {
            change(name, move |_| count, requests);
        }
        widgets::rest_of_row(ui, |ui| widgets::truncated_label(ui, name));
    });
}

/// Asks for a count of the game to get a new value, which is worked out from the one that it then has.
fn change(name: &str, new_value: impl FnOnce(f64) -> f64 + 'static, requests: &mut Requests) {
    let name = name.to_owned();
    requests.run(move |workbench| {
        if let Some(view) = workbench.feature_mut::<PlayTab>().view_mut() {
            let count = view.play.world().count(&name);
            view.play.world_mut().add_to_count(&name, new_value(count) - count);
        }
    });
}
