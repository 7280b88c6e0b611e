//! The options of the land tools. The brush's own are in the viewport's strip.

mod covers;
mod painting;
mod rules;
mod scatter;
mod sculpting;
mod swatches;
mod texture_fields;

use editor_edit::commands::Command;
use editor_session::document::Document;
use editor_session::tools::{BrushKind, LandOptions, ToolOptions};
use eframe::egui::{self, Button};
use egui_material_icons::icons;

use super::brush_tool::{LIMITS, PAINT, REACH_OVERLAY, SCATTER, SCULPT, active_brush};
use super::ground::{BLOCK_SLOPES, BLOCK_SLOPES_OF_LOCATION};
use super::path_tool::PATH;
use super::shape_images::{self, Slot};
use crate::dock::Tab;
use crate::features::shapes::{self, SHAPE};
use crate::tiles::choose_mode;
use crate::widgets;
use crate::workbench::{Action, Controls, Feature, HeldEdit, PanelContext, Request, Requests};
use swatches::Swatches;

#[derive(Default)]
pub struct Land {
    swatches: Swatches,
    edit: HeldEdit,
}

impl Feature for Land {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::Land)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        let PanelContext { document, settings, controls, toolbox, requests, .. } = context;

        let level = document.level();
        let mut options = settings.tools.land.clone();
        let mut moved = None;
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match active_brush(toolbox) {
            Some(BrushKind::Sculpt) => sculpting::show(ui, &mut options, controls, requests),
            Some(BrushKind::Paint) => {
                moved = painting::show(ui, document.shown(), &mut self.swatches, &mut options, requests)
            }
            Some(BrushKind::Limits) => show_limits(ui, &mut options, controls, requests),
            Some(BrushKind::Scatter) => scatter::show_brush(ui, level, &mut options, controls, requests),
            None if controls.is_on(PATH.action) => scatter::show_path(ui, level, &mut options),
            None if controls.is_on(SHAPE.action) => shapes::show_panel(ui, document, toolbox, requests),
            None => show_start(ui, controls, requests),
        });
        self.edit.follow(ui, moved.map(Command::new), requests);
        if options != settings.tools.land {
            requests.push(ToolOptions { land: options, ..settings.tools.clone() });
        }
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

/// What the panel shows while no land tool is in use.
fn show_start(ui: &mut egui::Ui, controls: &Controls, requests: &mut Requests) {
    ui.weak("Choose a tool, then drag over the ground. Strokes run on across zone borders.");
    for (tool, purpose) in [
        (SCULPT, "Sculpt hills and hollows"),
        (PAINT, "Paint textures and grass"),
        (SHAPE, "Draw roads, rivers and woods"),
        (SCATTER, "Scatter trees and rocks"),
        (PATH, "Lay fences along a path"),
        (LIMITS, "Block ground for the player"),
    ] {
        let button = Button::new((tool.icon.rich_text().size(16.0), purpose));
        let button = button.shortcut_text(controls.shortcut(ui, tool.action)).truncate();
        if ui.add_sized([ui.available_width(), 28.0], button).accessible_name(purpose).clicked() {
            requests.push(tool.action);
        }
    }
    ui.separator();
    sculpting::show_whole_ground(ui, controls, requests);
}

fn action_button(ui: &mut egui::Ui, action: Action, text: &str, controls: &Controls, requests: &mut Requests) {
    if ui.add_enabled(controls.is_enabled(action), Button::new(text)).on_hover_text(action.label()).clicked() {
        requests.push(action);
    }
}

/// A row that chooses the image in a slot of the options, or takes it away. `without` is what no image is called.
fn shape_row(
    ui: &mut egui::Ui,
    label: &str,
    without: &str,
    slot: Slot,
    options: &mut LandOptions,
    requests: &mut Requests,
) {
    widgets::labelled(ui, label, |ui| {
        let chosen = slot(options);
        if chosen.is_some()
            && widgets::icon_button(ui, icons::ICON_CLOSE, &format!("Remove the {}", label.to_lowercase())).clicked()
        {
            *chosen = None;
        }
        let button = Button::new(chosen.as_ref().map_or(without, |chosen| &chosen.name)).truncate();
        if ui.add(button).accessible_name(format!("Choose a {}", label.to_lowercase())).clicked() {
            requests.run(move |workbench| shape_images::choose(workbench, slot));
        }
    });
}

fn show_turn(ui: &mut egui::Ui, options: &mut LandOptions) {
    widgets::field(ui, "Turn", &mut options.turn, |number| number.range(-360.0..=360.0).max_decimals(0).suffix("°"));
}

fn show_tip(ui: &mut egui::Ui, options: &mut LandOptions, requests: &mut Requests) {
    shape_row(ui, "Brush shape", "Round…", |options| &mut options.tip, options, requests);
    if options.tip.is_some() {
        show_turn(ui, options);
    }
}

fn show_limits(ui: &mut egui::Ui, options: &mut LandOptions, controls: &Controls, requests: &mut Requests) {
    choose_mode(ui, 2, &[true, false], &mut options.blocks, |blocks| match blocks {
        true => (icons::ICON_BLOCK, "Block", "The player cannot walk there"),
        false => (icons::ICON_DIRECTIONS_WALK, "Free", "The player can walk there again"),
    });
    ui.separator();
    widgets::field(ui, "Slopes over", &mut options.steepest, widgets::slope);
    widgets::labelled(ui, "Block them", |ui| {
        action_button(ui, BLOCK_SLOPES, "In the zone", controls, requests);
        action_button(ui, BLOCK_SLOPES_OF_LOCATION, "Location", controls, requests);
    });
    ui.separator();
    if ui.checkbox(&mut controls.is_on(REACH_OVERLAY), "Where the player can get to").clicked() {
        requests.push(REACH_OVERLAY);
    }
    ui.weak("Red stripes are blocked. Ground with a blue tint can be reached from the start, and dark ground cannot.");
}
