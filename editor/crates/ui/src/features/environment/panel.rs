//! The Environment panel. A slider is previewed while it is dragged, and becomes one step when it is released.

use editor_edit::commands::Command;
use editor_edit::commands::environment::SetEnvironment;
use editor_edit::wording::location_title;
use editor_session::document::Document;
use editor_session::tools::Placeable;
use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_assets::LoadMode;
use engine_base::path_spelling::last_part;
use engine_level::prelude::*;
use engine_map::ZoneId;
use engine_map::look::{Environment, PRESETS, Settings};

use super::{NEUTRAL_LIGHT, location_in_view, panorama};
use crate::dock::Tab;
use crate::features::palette;
use crate::workbench::{Feature, HeldEdit, PanelContext, Request};
use crate::{value_field, widgets};

const LABEL_WIDTH: f32 = 84.0;

/// A setting's key and its label.
type Row = (&'static str, &'static str);

const TIME: &[Row] = &[("hour", "Hour"), ("day_minutes", "Day length")];
const SUN: &[Row] = &[("sun", "Sun strength"), ("sun_height", "Noon height"), ("sun_turn", "Sun's path")];
const SKY: &[Row] =
    &[("indoors", "Indoors"), ("ambient", "Sky strength"), ("ambient_colour", "Sky tint"), ("clouds", "Clouds")];
const PANORAMA_TURN: Row = ("panorama_turn", "Its turn");
const FOG: &[Row] = &[
    ("fog_distance", "Fog distance"),
    ("ground_fog", "Ground fog"),
    ("fog_height", "Its height"),
    ("fog_colour", "Fog tint"),
];
const AIR: &[Row] = &[("wind", "Wind"), ("wind_direction", "Its direction"), ("exposure", "Exposure")];

/// The settings that change nothing in an indoor location.
const OUTDOOR_KEYS: [&str; 4] = ["sun", "sun_height", "sun_turn", "clouds"];

#[derive(Default)]
pub struct EnvironmentPanel {
    edit: HeldEdit,
}

impl Feature for EnvironmentPanel {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::Environment)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        let map = &context.document.shown().map;
        let Some(index) = location_in_view(context.document, &context.camera.rig) else {
            return widgets::empty_state(ui, "This map has no zones to light");
        };
        let location = &map.locations().all()[index];
        let mut form = Form {
            zone: map.zones()[location.zones().start].id(),
            environment: Environment::of(map, location),
            moved: None,
        };
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            form.show_heading(ui, location_title(map, index), context);
            form.show_rows(ui, context);
        });
        self.edit.follow(ui, form.moved.map(Command::new), context.requests);
    }

    fn reset(&mut self) {
        *self = Self::default();
    }

    fn finish_drag(&mut self, _: &Document) -> Option<Request> {
        self.edit.finish()
    }

    fn cancel_drag(&mut self) -> bool {
        self.edit.cancel()
    }
}

/// The panel's widgets during one frame.
struct Form {
    zone: ZoneId,
    environment: Environment,
    moved: Option<SetEnvironment>,
}

impl Form {
    fn show_heading(&self, ui: &mut egui::Ui, title: String, context: &mut PanelContext<'_>) {
        widgets::row_from_right(ui, |ui| {
            ui.menu_button("Presets…", |ui| {
                for (name, make) in PRESETS {
                    if ui.button(name[..1].to_uppercase() + &name[1..]).clicked() {
                        let edit = SetEnvironment::to_all_of(self.zone, &make(Environment::default()));
                        context.requests.push(Command::new(edit));
                    }
                }
            });
            let minutes = (self.environment.hour * 60.0).round() as u32;
            ui.weak(format!("{}:{:02}", minutes / 60, minutes % 60));
            widgets::rest_of_row(ui, |ui| {
                widgets::truncated_label(ui, RichText::new(title).size(16.0).strong())
                    .on_hover_text("The location that the viewport is in, or looks at");
            });
        });
        ui.horizontal_wrapped(|ui| {
            if let Some(lamp) = editor_edit::palette::lamp(context.document.level())
                && ui.button("Place a lamp").on_hover_text("Then click where it should hang").clicked()
            {
                context.requests.push(palette::pick(Placeable::Type(lamp)));
            }
            let mut is_neutral = context.settings.neutral_light;
            if ui.checkbox(&mut is_neutral, "Neutral light").on_hover_text("Only the viewport changes").changed() {
                context.requests.push(NEUTRAL_LIGHT);
            }
        });
    }

    fn show_rows(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        for rows in [TIME, SUN, SKY] {
            self.show_group(ui, rows);
        }
        self.show_panorama(ui, context);
        for rows in [FOG, AIR] {
            self.show_group(ui, rows);
        }
    }

    fn show_group(&mut self, ui: &mut egui::Ui, rows: &[Row]) {
        ui.separator();
        for row in rows {
            self.show_row(ui, *row);
        }
    }

    fn show_row(&mut self, ui: &mut egui::Ui, (key, label): Row) {
        let Some(setting) = Environment::setting(key) else { return };
        let value = setting.get(&self.environment);
        let usual = setting.get(&Environment::default());
        let is_set = value != usual;
        let is_idle = self.environment.is_indoors && OUTDOOR_KEYS.contains(&key);
        widgets::row_from_right(ui, |ui| {
            if is_idle {
                ui.disable();
            }
            ui.spacing_mut().item_spacing.x = 3.0;
            let reset =
                ui.add_enabled_ui(is_set, |ui| widgets::icon_button(ui, icons::ICON_UNDO, &format!("Reset {label}")));
            let moved = widgets::rest_of_row(ui, |ui| {
                show_label(ui, label, is_set).on_hover_text(setting.help);
                value_field::show(ui, label, &setting.kind(), value)
            });
            if let Some(value) = moved.or(reset.inner.clicked().then_some(usual)) {
                self.moved = Some(SetEnvironment { zone: self.zone, values: vec![(setting.key, value)] });
            }
        });
    }

    fn show_panorama(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        let zone = self.zone;
        let path = self.environment.panorama.clone();
        widgets::row_from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let remove = ui.add_enabled_ui(!path.is_empty(), |ui| {
                widgets::icon_button(ui, icons::ICON_UNDO, "Remove the panorama")
            });
            if remove.inner.clicked() {
                self.moved = Some(SetEnvironment::panorama(zone, String::new()));
            }
            widgets::rest_of_row(ui, |ui| {
                show_label(ui, "Panorama", !path.is_empty())
                    .on_hover_text("An HDR or EXR image in place of the computed sky");
                let name = if path.is_empty() { "Choose…" } else { last_part(&path) };
                if ui.add(egui::Button::new(name).truncate()).accessible_name("Choose a panorama").clicked() {
                    context.requests.run(move |workbench| panorama::choose(workbench, zone));
                }
            });
        });
        if path.is_empty() {
            return;
        }
        if let Some(Err(error)) = context.document.level().assets.ask_panorama(&path, LoadMode::Background) {
            widgets::error_label(ui, &error.to_string());
        }
        self.show_row(ui, PANORAMA_TURN);
    }
}

/// Names a setting, in bold if the map sets it.
fn show_label(ui: &mut egui::Ui, label: &str, is_set: bool) -> egui::Response {
    let (rect, response) =
        ui.allocate_exact_size(egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y), egui::Sense::hover());
    let text = if is_set { RichText::new(label).strong() } else { RichText::new(label) };
    widgets::row_text(ui, rect.with_max_x(rect.right() + 8.0), 0.0, text);
    response
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_setting_has_a_row() {
        let rows = [TIME, SUN, SKY, &[PANORAMA_TURN], FOG, AIR].concat();
        let keys = BTreeSet::from_iter(rows.iter().map(|(key, ..)| *key).chain(["panorama"]));
        assert_eq!(keys, Environment::ALL.iter().map(|setting| setting.key).collect());
    }
}
