//! Choosing the types and prefabs of a mix, each with its weight.

use editor_edit::palette;
use eframe::egui;
use egui_material_icons::icons;
use engine_level::Level;
use engine_map::Name;
use engine_map::prelude::*;

use crate::widgets;

/// A row for each type, and a button that adds a `noun`. Gives the mix that it was changed to.
pub fn show_mix(ui: &mut egui::Ui, level: &Level, noun: &str, old: &[(Name, f64)]) -> Option<Vec<(Name, f64)>> {
    let total: f64 = old.iter().map(|(_, weight)| weight).sum();
    let mut mix = Vec::new();
    for (name, weight) in old {
        widgets::row_from_right(ui, |ui| {
            let is_removed = widgets::icon_button(ui, icons::ICON_CLOSE, &format!("Leave out {name}")).clicked();
            let mut own = *weight;
            let field = widgets::number(&mut own).range(0.1..=100.0).speed(0.05);
            ui.add(field).accessible_name(format!("Weight of {name}")).on_hover_text("Its weight");
            ui.weak(format!("{:.0}%", weight / total.max(f64::MIN_POSITIVE) * 100.0));
            widgets::rest_of_row(ui, |ui| ui.add(egui::Label::new(name.as_str()).truncate()));
            if !is_removed {
                mix.push((name.clone(), own));
            }
        });
    }
    let button =
        ui.button(format!("{} Add a type", icons::ICON_ADD.codepoint)).accessible_name(format!("Add a {noun}"));
    let menu = egui::Popup::menu(&button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    menu.show(|ui| {
        if let Some(name) = pick_type(ui, level, button.clicked(), |name| old.iter().all(|(own, _)| own != name)) {
            mix.push((name, 1.0));
            ui.close();
        }
    });
    (mix != old).then_some(mix)
}

/// A list with a search field, in which Enter takes the first that is found.
fn pick_type(ui: &mut egui::Ui, level: &Level, is_fresh: bool, is_offered: impl Fn(&Name) -> bool) -> Option<Name> {
    ui.set_width(190.0);
    let key = egui::Id::unique("type search");
    let mut search: String =
        if is_fresh { String::new() } else { ui.data(|data| data.get_temp(key)).unwrap_or_default() };
    let field = ui.horizontal(|ui| widgets::wide_field(ui, &mut search, "Find a type")).inner;
    let is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
    let wanted = search.trim().to_lowercase();
    ui.data_mut(|data| data.insert_temp(key, search));
    field.request_focus();
    let mut picked = None;
    // A popup keeps the size that a search shrank it to, unless it is given a minimum height.
    egui::ScrollArea::vertical().min_scrolled_height(390.0).max_height(390.0).show(ui, |ui| {
        for (heading, mut types) in palette::scatterable(level) {
            types.retain(|name| is_offered(name) && name.folded().contains(&wanted));
            if !types.is_empty() {
                ui.weak(&heading);
            }
            for name in types {
                let item = ui.button(name.as_str()).accessible_name(format!("{name} item"));
                if item.clicked() || (is_entered && !wanted.is_empty() && picked.is_none()) {
                    picked = Some(name);
                }
            }
        }
    });
    picked
}
