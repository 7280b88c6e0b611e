//! The options of the land tools. The brush's own are in the viewport's strip.

mod scatter;
mod swatches;

use editor_session::document::Document;
use editor_session::tools::{BrushKind, LandOptions, Sculpting, ToolOptions};
use eframe::egui::{self, Button, RichText};
use egui_material_icons::{MaterialIcon, icons};

use super::brush_tool::{LIMITS, PAINT, REACH_OVERLAY, SCATTER, SCULPT, active_brush};
use super::ground::{
    BLOCK_SLOPES, BLOCK_SLOPES_OF_LOCATION, CHANGE_HEIGHT_RANGE, EXPORT_HEIGHTMAP, IMPORT_HEIGHTMAP, MAKE_SCULPTABLE,
};
use super::path_tool::PATH;
use crate::dock::Tab;
use crate::widgets;
use crate::workspace::{Action, Controls, Feature, PanelContext, Requests, ToolButton};
use swatches::Swatches;

#[derive(Default)]
pub struct Land {
    swatches: Swatches,
}

impl Feature for Land {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::Land)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        let PanelContext { document, settings, controls, toolbox, requests, .. } = context;
        show_tools(ui, controls, requests);
        ui.separator();
        let level = document.level();
        let mut options = settings.tools.land.clone();
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match active_brush(toolbox) {
            Some(BrushKind::Sculpt) => show_sculpting(ui, &mut options, controls, requests),
            Some(BrushKind::Paint) => self.swatches.show(ui, level, &mut options.texture),
            Some(BrushKind::Limits) => show_limits(ui, &mut options, controls, requests),
            Some(BrushKind::Scatter) => scatter::show_brush(ui, level, &mut options, controls, requests),
            None if controls.is_on(PATH.action) => scatter::show_path(ui, level, &mut options),
            None => widgets::empty_state(
                ui,
                "Choose a tool, then drag over the ground. Strokes run on across zone borders.",
            ),
        });
        if options != settings.tools.land {
            requests.push(ToolOptions { land: options, ..settings.tools.clone() });
        }
    }
}

fn show_tools(ui: &mut egui::Ui, controls: &Controls, requests: &mut Requests) {
    const TOOLS: [ToolButton; 5] = [SCULPT, PAINT, LIMITS, SCATTER, PATH];
    let buttons = TOOLS.map(|ToolButton { action, icon, name }| {
        let tooltip = format!("{}   {}", action.label(), controls.shortcut(ui, action));
        Tile { icon, name, is_on: controls.is_on(action), tooltip }
    });
    if let Some(place) = tiles(ui, TOOLS.len(), "tool", &buttons) {
        requests.push(TOOLS[place].action);
    }
}

/// A button with an icon over its name.
struct Tile {
    icon: MaterialIcon,
    name: &'static str,
    is_on: bool,
    tooltip: String,
}

/// Shows a grid of tiles, and gives the index of the one that was clicked. `kind` ends each accessible name.
fn tiles(ui: &mut egui::Ui, columns: usize, kind: &str, tiles: &[Tile]) -> Option<usize> {
    const GAP: f32 = 3.0;
    let width = (ui.available_width() + GAP) / columns as f32 - GAP;
    let mut clicked = None;
    for (row, tiles) in tiles.chunks(columns).enumerate() {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            for (column, Tile { icon, name, is_on, tooltip }) in tiles.iter().enumerate() {
                let tile = ui.add_sized([width.floor(), 42.0], Button::new("").selected(*is_on).small());
                let middle = tile.rect.center();
                let colour = if *is_on { ui.visuals().strong_text_color() } else { ui.visuals().text_color() };
                for (text, rise) in [(icon.rich_text().size(18.0), 8.0), (RichText::new(*name).size(11.0), -12.0)] {
                    let galley = widgets::clipped_text(ui, text, width);
                    ui.painter().galley(middle - galley.size() / 2.0 - egui::vec2(0.0, rise), galley, colour);
                }
                if tile.accessible_name(format!("{name} {kind}")).on_hover_text(tooltip).clicked() {
                    clicked = Some(row * columns + column);
                }
            }
        });
    }
    clicked
}

fn action_button(ui: &mut egui::Ui, action: Action, text: &str, controls: &Controls, requests: &mut Requests) {
    if ui.add_enabled(controls.is_enabled(action), Button::new(text)).on_hover_text(action.label()).clicked() {
        requests.push(action);
    }
}

fn show_sculpting(ui: &mut egui::Ui, options: &mut LandOptions, controls: &Controls, requests: &mut Requests) {
    let modes = Sculpting::ALL.map(|mode| {
        let (icon, name, tooltip) = match mode {
            Sculpting::Raise => (icons::ICON_ARROW_UPWARD, "Raise", "The longer it stays, the higher"),
            Sculpting::Lower => (icons::ICON_ARROW_DOWNWARD, "Lower", "The longer it stays, the deeper"),
            Sculpting::Smooth => (icons::ICON_BLUR_ON, "Smooth", "Also with Shift, in any mode"),
            Sculpting::Flatten => (icons::ICON_HORIZONTAL_RULE, "Flatten", "To the height where the stroke starts"),
            Sculpting::Ramp => (icons::ICON_TRENDING_UP, "Ramp", "An even slope between the ends of a drag"),
            Sculpting::Noise => (icons::ICON_GRAIN, "Noise", "Bumps, which grow with the brush"),
        };
        Tile { icon, name, is_on: mode == options.sculpting, tooltip: tooltip.to_owned() }
    });
    if let Some(place) = tiles(ui, 3, "mode", &modes) {
        options.sculpting = Sculpting::ALL[place];
    }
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
        Sculpting::Noise => widgets::seed(ui, &mut options.seed),
        Sculpting::Raise | Sculpting::Lower | Sculpting::Smooth | Sculpting::Ramp => {}
    }
    ui.separator();
    if controls.is_enabled(MAKE_SCULPTABLE) {
        ui.weak("The current zone's ground is a model, which cannot be sculpted.");
        action_button(ui, MAKE_SCULPTABLE, "Make it sculptable", controls, requests);
    }
    widgets::labelled(ui, "Heightmap", |ui| {
        action_button(ui, IMPORT_HEIGHTMAP, "Import…", controls, requests);
        action_button(ui, EXPORT_HEIGHTMAP, "Export…", controls, requests);
    });
    widgets::labelled(ui, "Zone", |ui| action_button(ui, CHANGE_HEIGHT_RANGE, "HeightRange…", controls, requests));
}

fn show_limits(ui: &mut egui::Ui, options: &mut LandOptions, controls: &Controls, requests: &mut Requests) {
    let modes = [
        Tile {
            icon: icons::ICON_BLOCK,
            name: "Block",
            is_on: options.blocks,
            tooltip: "The player cannot walk there".to_owned(),
        },
        Tile {
            icon: icons::ICON_DIRECTIONS_WALK,
            name: "Free",
            is_on: !options.blocks,
            tooltip: "The player can walk there again".to_owned(),
        },
    ];
    if let Some(place) = tiles(ui, 2, "mode", &modes) {
        options.blocks = place == 0;
    }
    ui.separator();
    widgets::field(ui, "Slopes over", &mut options.steepest, |number| {
        number.range(1.0..=89.0).speed(0.2).max_decimals(0).suffix("°")
    });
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
