//! The rows of the form that say how a type is lit and drawn: its sway, whether it is water, and its lights.

use editor_edit::commands::tidy;
use eframe::egui;
use egui_material_icons::icons;
use engine_assets::Model;
use engine_base::light::Light;
use engine_map::look::Settings;
use engine_map::project::TypeLook;
use glam::Vec3;

use crate::{value_field, widgets};

/// Draws rows of a grid.
pub fn show_surface(ui: &mut egui::Ui, look: &mut TypeLook) {
    ui.label("Sway");
    ui.horizontal(|ui| {
        ui.add(widgets::number(&mut look.sway).range(0.0..=TypeLook::MAX_SWAY).speed(0.02)).accessible_name("Sway");
        ui.weak("in the wind: 0 is rigid, 1 suits a tree and 4 grass");
    });
    ui.end_row();
    ui.label("Water");
    ui.horizontal(|ui| {
        ui.radio_value(&mut look.is_water, None, "if it is named water");
        ui.radio_value(&mut look.is_water, Some(true), "always");
        ui.radio_value(&mut look.is_water, Some(false), "never");
    });
    ui.end_row();
}

/// Lists the type's lights. Those of its model's file become the type's own once any is changed.
pub fn show_lights(ui: &mut egui::Ui, look: &mut TypeLook, model: Option<&Model>) {
    let of_model: Vec<_> = model.iter().flat_map(|model| &model.contents.lights).map(|own| own.light).collect();
    let before = look.lights.as_ref().unwrap_or(&of_model);
    if before.len() > TypeLook::MAX_LIGHTS {
        if ui.button(format!("Switch off the model's {} lights", before.len())).clicked() {
            look.lights = Some(Vec::new());
        }
        return;
    }
    let mut lights = before.clone();
    let heading = ui.horizontal(|ui| {
        ui.strong("Lights");
        if ui.add_enabled(lights.len() < TypeLook::MAX_LIGHTS, egui::Button::new("Add a light")).clicked() {
            // A torch or a lantern has its flame at the top.
            let top = model.map(|model| model.bounds()).map(|bounds| bounds.centre().with_y(bounds.max.y));
            let position =
                top.filter(|top| top.is_finite()).unwrap_or_default().map(|along| (along * 100.0).round() / 100.0);
            lights.push(Light {
                position: position.as_vec3(),
                intensity: 100.0,
                range: 10.0,
                radius: 0.25,
                ..Light::default()
            });
        }
        look.lights.is_some() && !of_model.is_empty() && ui.button("Use the model's own").clicked()
    });
    let mut number = 0;
    lights.retain_mut(|light| {
        number += 1;
        ui.push_id(number, |ui| show_light(ui, light, &format!("light {number}"))).inner
    });
    if heading.inner || (lights.is_empty() && of_model.is_empty() && !before.is_empty()) {
        look.lights = None;
    } else if lights != *before {
        look.lights = Some(lights);
    }
}

/// Gives whether the light is kept.
fn show_light(ui: &mut egui::Ui, light: &mut Light, which: &str) -> bool {
    let first_row = ui.horizontal(|ui| {
        let remove = widgets::icon_button(ui, icons::ICON_DELETE, &format!("Remove {which}"));
        show_vector(ui, "At", which, &mut light.position);
        if light.is_spot {
            show_vector(ui, "Direction", which, &mut light.direction);
        }
        !remove.clicked()
    });
    let is_spot = light.is_spot;
    let settings = Light::ALL.iter().filter(|setting| is_spot || !["cone", "softness"].contains(&setting.key));
    ui.columns(3, |columns| {
        for (index, setting) in settings.enumerate() {
            let name = format!("{} of {which}", setting.property);
            let field = |ui: &mut egui::Ui| value_field::show(ui, &name, &setting.kind(), setting.get(light));
            if let Some(value) = widgets::labelled(&mut columns[index % 3], setting.property, field) {
                setting.set(light, value);
            }
        }
    });
    first_row.inner
}

fn show_vector(ui: &mut egui::Ui, label: &str, which: &str, vector: &mut Vec3) {
    ui.label(label);
    for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
        let mut number = tidy(vector[axis].into());
        if ui
            .add(widgets::number(&mut number).speed(0.01).prefix(format!("{name} ")))
            .accessible_name(format!("{label} {name} of {which}"))
            .changed()
        {
            vector[axis] = number as f32;
        }
    }
}
