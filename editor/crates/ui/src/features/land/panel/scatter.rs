//! The options of the scatter brush and of the path.

use editor_edit::commands::scatter::{Habitat, Variety};
use editor_session::tools::{Assortment, LandOptions};
use eframe::egui::{self, DragValue};
use egui_material_icons::icons;
use engine_level::Level;
use engine_map::Name;
use engine_map::syntax::name::same_word;

use super::action_button;
use crate::features::land::ground::FILL_ZONE;
use crate::tiles::{Tile, tiles};
use crate::type_picker;
use crate::widgets::{self, field, labelled, span};
use crate::workbench::{Controls, Requests};

pub fn show_brush(
    ui: &mut egui::Ui,
    level: &Level,
    options: &mut LandOptions,
    controls: &Controls,
    requests: &mut Requests,
) {
    ui.horizontal(|ui| {
        ui.selectable_value(&mut options.erases, false, "Add").accessible_name("Add mode");
        ui.selectable_value(&mut options.erases, true, "Erase").accessible_name("Erase mode");
        widgets::row_from_right(ui, |ui| {
            if options.erases {
                ui.checkbox(&mut options.erases_any_type, "Any type");
            } else {
                action_button(ui, FILL_ZONE, "Fill the zone", controls, requests);
            }
        });
    });
    show_types(ui, level, &mut options.scattered);
    if !options.erases {
        ui.separator();
        show_habitat(ui, level, &mut options.habitat);
        ui.separator();
        show_variety(ui, &mut options.scattered.variety);
        widgets::seed(ui, &mut options.seed);
    }
}

pub fn show_path(ui: &mut egui::Ui, level: &Level, options: &mut LandOptions) {
    let modes = [
        Tile {
            icon: icons::ICON_FENCE,
            name: "End to end",
            is_on: options.path_spacing.is_none(),
            tooltip: "For fences and walls: they lean with the ground".to_owned(),
        },
        Tile {
            icon: icons::ICON_MORE_HORIZ,
            name: "At intervals",
            is_on: options.path_spacing.is_some(),
            tooltip: "For avenues and lamps: they stay upright".to_owned(),
        },
    ];
    if let Some(place) = tiles(ui, 2, "mode", &modes) {
        options.path_spacing = (place == 1).then_some(options.path_spacing.unwrap_or(6.0));
    }
    show_types(ui, level, &mut options.lined_up);
    ui.separator();
    if let Some(spacing) = &mut options.path_spacing {
        field(ui, "Spacing", spacing, |number| number.range(0.1..=1e4).speed(0.05));
    }
    labelled(ui, "Two rows", |ui| {
        let mut is_double = options.path_offset > 0.0;
        let mut offset = if is_double { options.path_offset } else { 3.0 };
        ui.checkbox(&mut is_double, "").accessible_name("Lay two rows");
        ui.add_enabled(is_double, widgets::number(&mut offset).range(0.05..=1e3).speed(0.05)).accessible_name("Offset");
        ui.weak("to each side");
        options.path_offset = if is_double { offset } else { 0.0 };
    });
    labelled(ui, "", |ui| ui.checkbox(&mut options.is_path_curved, "Round the corners"));
    ui.separator();
    show_variety(ui, &mut options.lined_up.variety);
    widgets::seed(ui, &mut options.seed);
}

fn show_types(ui: &mut egui::Ui, level: &Level, chosen: &mut Assortment) {
    let present = chosen.types_in(level);
    let Some(mix) = type_picker::show_mix(ui, level, "type", &present) else { return };
    // The types that this project lacks stay, for the project that has them.
    chosen.types.retain(|(name, _)| present.iter().all(|(own, _)| *own != Name::new(name)));
    chosen.types.extend(mix.into_iter().map(|(name, weight)| (name.to_string(), weight)));
}

fn show_habitat(ui: &mut egui::Ui, level: &Level, habitat: &mut Habitat) {
    labelled(ui, "Density", |ui| {
        ui.add(widgets::number(&mut habitat.density).range(0.01..=400.0).speed(0.05)).accessible_name("Density");
        ui.weak("in 10 × 10");
    });
    labelled(ui, "Or fill with", |ui| {
        let mut is_exact = habitat.count.is_some();
        let mut count = habitat.count.unwrap_or(500);
        ui.checkbox(&mut is_exact, "").accessible_name("Fill with a count");
        ui.add_enabled(is_exact, DragValue::new(&mut count).range(1..=1_000_000))
            .accessible_name("Count")
            .on_hover_text("How many Fill the zone places. The brush goes by the density");
        habitat.count = is_exact.then_some(count);
    });
    field(ui, "Spacing", &mut habitat.spacing, |number| number.range(0.0..=1e3).speed(0.05))
        .on_hover_text("The least distance to any other object");
    labelled(ui, "Slope", |ui| {
        span(ui, "slope", &mut habitat.slope, |number| number.range(0.0..=90.0).speed(0.3).max_decimals(0).suffix("°"))
    });
    labelled(ui, "Height", |ui| {
        let mut is_limited = habitat.height.is_some();
        let mut heights = habitat.height.unwrap_or([0.0, 30.0]);
        ui.checkbox(&mut is_limited, "").accessible_name("Limit the height");
        ui.add_enabled_ui(is_limited, |ui| span(ui, "height", &mut heights, |number| number.speed(0.1)));
        habitat.height = is_limited.then_some(heights);
    });
    labelled(ui, "Keep off", |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
            ui.toggle_value(&mut habitat.keep_off_blocked, "blocked").accessible_name("Keep off blocked ground");
            for name in level.project.ground.textures.iter().map(|texture| texture.name.clone()) {
                let mut is_kept_off = habitat.keep_off.iter().any(|own| same_word(own, &name));
                if ui.toggle_value(&mut is_kept_off, &name).accessible_name(format!("Keep off {name}")).changed() {
                    habitat.keep_off.retain(|own| !same_word(own, &name));
                    if is_kept_off {
                        habitat.keep_off.push(name);
                    }
                }
            }
        });
    });
    field(ui, "Margin", &mut habitat.margin, |number| number.range(0.0..=20.0).speed(0.05))
        .on_hover_text("How far from those textures");
}

fn show_variety(ui: &mut egui::Ui, variety: &mut Variety) {
    labelled(ui, "Scale", |ui| span(ui, "scale", &mut variety.scale, |number| number.range(0.01..=100.0).speed(0.01)));
    labelled(ui, "Tilt", |ui| {
        ui.add(widgets::number(&mut variety.tilt).range(0.0..=90.0).speed(0.2).suffix("°")).accessible_name("Tilt");
        ui.checkbox(&mut variety.random_yaw, "Random yaw");
    });
}
