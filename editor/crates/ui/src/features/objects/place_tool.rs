//! The interface of the tool that places a type or a prefab. The palette switches to it.

use editor_session::tools::place::PlaceTool;
use editor_session::tools::{Gesture, Placeable, Tool as _};
use eframe::egui;
use egui_material_icons::icons;

use super::like_pieces::NEXT_PIECE;
use super::nudge::{TURN_LEFT, TURN_RIGHT};
use crate::features::building::WORK_HEIGHT;
use crate::features::tool_options::{self, CANCEL};
use crate::workbench::{HintContext, OptionStrip, Registry, ToolUi};

pub fn register(registry: &mut Registry) {
    registry.add_tool::<PlaceTool>(&[]);
}

impl ToolUi for PlaceTool {
    fn show_options(&self, ui: &mut egui::Ui, strip: &mut OptionStrip<'_>) {
        tool_options::show_grid_snap(ui, strip);
        tool_options::show_angle_snap(ui, strip);
        tool_options::show_object_snap(ui, strip);
        strip.button(ui, WORK_HEIGHT, icons::ICON_STACKS, "");
        ui.separator();
        let options = &mut strip.options;
        ui.toggle_value(&mut options.place_on_objects, "On objects")
            .on_hover_text("Place on top of other objects, not only on the ground");
        ui.toggle_value(&mut options.place_along_slope, "Along slope")
            .on_hover_text("Tilt each new object with the ground or the surface that it lands on");
        ui.toggle_value(&mut options.random_yaw, "Random yaw");
        ui.toggle_value(&mut options.random_scale, "Random scale");
        if options.random_scale {
            for (factor, name) in options.scale_range.iter_mut().zip(["Least scale", "Greatest scale"]) {
                OptionStrip::number(ui, factor, name, |field| field.range(0.01..=100.0).speed(0.01));
            }
        }
    }

    fn hints(&self, context: &HintContext<'_>) -> Vec<String> {
        let [left, right] = [TURN_LEFT, TURN_RIGHT].map(|action| context.controls.shortcut(context.ctx, action));
        let turn = format!("{left} and {right} keys: turn");
        let cancel = context.keys(&[CANCEL], "cancel");
        match self.gesture() {
            Gesture::Dragging if self.is_tiling() => {
                context.list(&["Drag along or across", "Release to place", &cancel])
            }
            Gesture::Dragging => {
                context.list(&["Move sideways to turn it", "Release to place", context.snap(), &cancel])
            }
            Gesture::Carrying => context.list(&["Release in the viewport to place", &turn, context.snap(), &cancel]),
            Gesture::None | Gesture::Pressed | Gesture::Drawing | Gesture::Cancelled => {
                let place = format!("Click: place {}", self.item().map(Placeable::name).unwrap_or_default());
                let stop = context.keys(&[CANCEL], "stop placing");
                let like = context.keys(&[NEXT_PIECE], "a like piece");
                context.list(&[&place, "Drag: turn it", "Shift + drag: a run", &turn, &like, context.snap(), &stop])
            }
        }
    }
}
