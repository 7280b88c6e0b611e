//! The menus of a game that has none of its own, and the pieces from which a game can make its own.
//!
//! Each is a method of the [`Session`], and only asks it for things, as a game's menu would.

mod dialog;
mod pause;

use eframe::egui::{self, RichText};

use crate::session::Session;
use crate::widgets::large_button;

impl Session {
    /// A choice of map, zone and settings, and buttons to play, host and join.
    pub fn usual_menu(&mut self, ui: &mut egui::Ui, title: &str) {
        let room = ui.available_rect_before_wrap();
        let size = egui::vec2(520.0, 560.0).min(room.size());
        let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(egui::Rect::from_center_size(room.center(), size)));
        egui::ScrollArea::vertical().show(&mut ui, |ui| {
            ui.spacing_mut().item_spacing.y = 6.0;
            ui.label(RichText::new(title).size(30.0).strong());
            let choice = self.map_chooser.choose_map(ui, &mut self.launch);
            if choice.has_changed {
                self.error = None;
            }
            let can_play = self.map_chooser.choose_zone(ui, &mut self.launch);
            ui.separator();
            self.usual_settings(ui);
            ui.separator();
            ui.horizontal(|ui| {
                let button = ui.add_enabled(can_play, large_button("Play").selected(can_play));
                if can_play && (button.clicked() || choice.is_confirmed) {
                    self.play();
                }
                if ui.add_enabled(can_play, large_button("Host…")).clicked() {
                    self.open_host_dialog();
                }
                if ui.add(large_button("Join…")).clicked() {
                    self.open_join_dialog();
                }
                if ui.add(large_button("Quit")).clicked() {
                    self.quit();
                }
            });
            if let Some(error) = self.trouble() {
                ui.colored_label(ui.visuals().error_fg_color, error);
            }
        });
    }

    /// A control for each of the [`Settings`](crate::Settings).
    pub fn usual_settings(&mut self, ui: &mut egui::Ui) {
        let settings = &mut self.settings;
        ui.checkbox(&mut settings.high_quality, "High quality: shadows, occlusion and bloom");
        ui.checkbox(&mut settings.third_person, "Third person");
        ui.checkbox(&mut settings.invert_look, "Invert looking up and down");
        ui.add(
            egui::Slider::new(&mut settings.field_of_view, 40.0..=100.0).integer().suffix("°").text("Field of view"),
        );
        ui.add(
            egui::Slider::new(&mut settings.mouse_speed, 0.2..=5.0)
                .logarithmic(true)
                .max_decimals(1)
                .text("Mouse speed"),
        );
    }
}
