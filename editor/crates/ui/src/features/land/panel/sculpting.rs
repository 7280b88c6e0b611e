//! The modes of the sculpting brush, and their options.

use editor_session::tools::{BrushKind, LandOptions, Sculpting};
use eframe::egui;
use egui_material_icons::{MaterialIcon, icons};

use super::{action_button, shape_row, show_tip, show_turn};
use crate::features::land::ground::{CHANGE_HEIGHT_RANGE, ERODE, EXPORT_HEIGHTMAP, IMPORT_HEIGHTMAP, MAKE_SCULPTABLE};
use crate::mac::key_names;
use crate::tiles::choose_mode;
use crate::widgets;
use crate::workbench::{Controls, Requests};

pub fn show(ui: &mut egui::Ui, options: &mut LandOptions, controls: &Controls, requests: &mut Requests) {
    choose_mode(ui, 4, &Sculpting::ALL, &mut options.sculpting, describe);
    show_mode_options(ui, options, requests);
    if options.takes_tip(BrushKind::Sculpt) {
        show_tip(ui, options, requests);
    }
    ui.separator();
    show_whole_ground(ui, controls, requests);
}

/// The buttons for what is done to a zone's ground as a whole.
pub fn show_whole_ground(ui: &mut egui::Ui, controls: &Controls, requests: &mut Requests) {
    if controls.is_enabled(MAKE_SCULPTABLE) {
        ui.weak("The current zone's ground is a model, which cannot be sculpted.");
        action_button(ui, MAKE_SCULPTABLE, "Make it sculptable", controls, requests);
    }
    widgets::labelled(ui, "Heightmap", |ui| {
        action_button(ui, IMPORT_HEIGHTMAP, "Import…", controls, requests);
        action_button(ui, EXPORT_HEIGHTMAP, "Export…", controls, requests);
    });
    widgets::labelled(ui, "Zone", |ui| action_button(ui, CHANGE_HEIGHT_RANGE, "HeightRange…", controls, requests));
    widgets::labelled(ui, "All at once", |ui| action_button(ui, ERODE, "Erode…", controls, requests));
}

fn describe(mode: Sculpting) -> (MaterialIcon, &'static str, &'static str) {
    match mode {
        Sculpting::Raise => (icons::ICON_ARROW_UPWARD, "Raise", "The longer it stays, the higher"),
        Sculpting::Lower => (icons::ICON_ARROW_DOWNWARD, "Lower", "The longer it stays, the deeper"),
        Sculpting::Smooth => (icons::ICON_BLUR_ON, "Smooth", "Also with Shift, in any mode"),
        Sculpting::Flatten => (icons::ICON_HORIZONTAL_RULE, "Flatten", "To the height where the stroke starts"),
        Sculpting::Ramp => (icons::ICON_TRENDING_UP, "Ramp", "An even slope between the ends of a drag"),
        Sculpting::Noise => (icons::ICON_GRAIN, "Noise", "Bumps, which grow with the brush"),
        Sculpting::Terrace => (icons::ICON_STAIRS_2, "Terrace", "Cuts slopes into level steps"),
        Sculpting::Erode => (icons::ICON_RAINY, "Erode", "Hydraulic erosion: rain cuts gullies"),
        Sculpting::Slump => (icons::ICON_LANDSLIDE, "Slump", "Thermal erosion: steep ground slides down"),
        Sculpting::Stamp => (icons::ICON_APPROVAL, "Stamp", "Adds the shape of a heightmap"),
        Sculpting::Clone => (icons::ICON_CONTENT_COPY, "Clone", "Copies and pastes a square of ground, with its paint"),
        Sculpting::Hole => (icons::ICON_DONUT_LARGE, "Hole", "Cuts the ground away, for a cave or a cellar"),
    }
}

fn show_mode_options(ui: &mut egui::Ui, options: &mut LandOptions, requests: &mut Requests) {
    match options.sculpting {
        Sculpting::Flatten => {
            ui.horizontal(|ui| {
                let mut is_fixed = options.level.is_some();
                let mut level = options.level.unwrap_or(0.0);
                ui.checkbox(&mut is_fixed, "To a set height");
                ui.add_enabled(is_fixed, widgets::number(&mut level).speed(0.05))
                    .accessible_name("Height to flatten to");
                options.level = is_fixed.then_some(level);
            });
        }
        Sculpting::Noise | Sculpting::Erode => widgets::seed(ui, &mut options.seed),
        Sculpting::Terrace => {
            widgets::field(ui, "Step height", &mut options.terrace_step, |number| {
                number.range(0.05..=500.0).speed(0.05)
            });
        }
        Sculpting::Slump => {
            widgets::field(ui, "Slopes over", &mut options.slump_degrees, widgets::slope);
        }
        Sculpting::Stamp => {
            shape_row(ui, "Stamp", "Choose…", |options| &mut options.stamp, options, requests);
            widgets::field(ui, "Height", &mut options.stamp_height, |number| number.range(0.01..=4000.0).speed(0.2));
            show_turn(ui, options);
        }
        Sculpting::Clone => {
            show_turn(ui, options);
            ui.weak(key_names(ui, "Ctrl+click copies the square. A click pastes it, scaled to the radius."));
        }
        Sculpting::Hole => {
            widgets::labelled(ui, "Holes", |ui| {
                ui.selectable_value(&mut options.fills_holes, false, "Cut");
                ui.selectable_value(&mut options.fills_holes, true, "Fill");
                ui.add_enabled(!options.fills_holes, egui::Checkbox::new(&mut options.cuts_square_holes, "Square"));
            });
            if options.cuts_square_holes && !options.fills_holes {
                show_turn(ui, options);
            }
        }
        Sculpting::Raise | Sculpting::Lower | Sculpting::Smooth | Sculpting::Ramp => {}
    }
}
