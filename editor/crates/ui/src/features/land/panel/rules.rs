//! The rules that give the ground its textures where nothing is painted.

use eframe::egui::{self, Button};
use egui_material_icons::icons;
use engine_map::project::{GroundRule, GroundSettings, Pattern};

use crate::widgets;
use crate::widgets::span;

/// Gives the rules that the widgets were moved to.
pub fn show(ui: &mut egui::Ui, ground: &GroundSettings) -> Option<Vec<GroundRule>> {
    let old = if ground.rules.is_empty() { GroundRule::usual() } else { ground.rules.clone() };
    let mut rules = old.clone();
    let mut removed = None;
    let mut raised = None;
    for (index, rule) in rules.iter_mut().enumerate() {
        let title = format!("rule {}", index + 1);
        ui.horizontal(|ui| {
            choose_texture(ui, &title, ground, &mut rule.texture);
            if index > 0 && widgets::icon_button(ui, icons::ICON_ARROW_UPWARD, &format!("Move {title} up")).clicked() {
                raised = Some(index);
            }
            if old.len() > 1 && widgets::icon_button(ui, icons::ICON_CLOSE, &format!("Remove {title}")).clicked() {
                removed = Some(index);
            }
        });
        if index == 0 {
            ui.weak("Wherever no other rule holds");
        } else {
            show_conditions(ui, &title, rule);
        }
        ui.separator();
    }
    if let Some(index) = raised {
        rules.swap(index - 1, index);
    } else if let Some(index) = removed {
        rules.remove(index);
    }
    if ui.add_enabled(old.len() < GroundRule::MOST, Button::new("Add a rule")).clicked() {
        let texture = ground.textures[ground.find_texture(Pattern::Snow.name()).unwrap_or(0)].name.clone();
        rules.push(GroundRule { texture, altitude: Some(USUAL_ALTITUDE), ..GroundRule::default() });
    }
    ui.weak("Each rule lies over those above it, wherever all its conditions hold.");
    (rules != old).then_some(rules)
}

const USUAL_ALTITUDE: [f64; 2] = [100.0, 4000.0];

fn choose_texture(ui: &mut egui::Ui, title: &str, ground: &GroundSettings, chosen: &mut String) {
    let shown = ground.find_texture(chosen).map_or(&*chosen, |index| &ground.textures[index].name).clone();
    let list = egui::ComboBox::from_id_salt(title).selected_text(shown).show_ui(ui, |ui| {
        for texture in &ground.textures {
            ui.selectable_value(chosen, texture.name.clone(), &texture.name);
        }
    });
    list.response.accessible_name(format!("Texture of {title}"));
}

fn show_conditions(ui: &mut egui::Ui, title: &str, rule: &mut GroundRule) {
    condition(ui, "Slope", title, &mut rule.slope, [35.0, 90.0], |ui, name, slope| {
        span(ui, name, slope, |number| number.range(0.0..=90.0).speed(0.3).max_decimals(0).suffix("°"));
    });
    condition(ui, "Altitude", title, &mut rule.altitude, USUAL_ALTITUDE, |ui, name, heights| {
        span(ui, name, heights, |number| number.speed(0.5));
    });
    condition(ui, "Shore", title, &mut rule.shore, -0.7, |ui, name, height| {
        ui.weak("below");
        let field = ui.add(widgets::number(height).speed(0.05)).accessible_name(format!("Top of the {name}"));
        field.on_hover_text("A height above the zone's Pos");
    });
}

/// A condition's tick box, with its fields if it is on.
fn condition<T>(
    ui: &mut egui::Ui,
    label: &str,
    title: &str,
    value: &mut Option<T>,
    usual: T,
    show_fields: fn(&mut egui::Ui, &str, &mut T),
) {
    let name = format!("{} of {title}", label.to_lowercase());
    ui.horizontal(|ui| {
        let mut is_on = value.is_some();
        if ui.checkbox(&mut is_on, label).accessible_name(format!("Limit the {name}")).changed() {
            *value = is_on.then_some(usual);
        }
        if let Some(value) = value {
            show_fields(ui, &name, value);
        }
    });
}
