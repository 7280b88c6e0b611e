//! The interface of the tool that places a type or a prefab. The palette switches to it.

use editor_session::tools::place::PlaceTool;
use editor_session::tools::{Gesture, Placeable, Tool as _};
use eframe::egui;
use egui_material_icons::icons;

use super::like_pieces::NEXT_PIECE;
use super::nudge::{TURN_LEFT, TURN_RIGHT};
use crate::features::building::WORK_HEIGHT;
use crate::features::tool_options::{self, ALONG_NORMAL, CANCEL};
use crate::workbench::{Action, Group, HintContext, OptionStrip, Registry, ToolUi};

pub fn register(registry: &mut Registry) {
    registry.add_tool::<PlaceTool>(&[]);
    registry.add_actions(&[ON_OBJECTS, RANDOM_YAW, RANDOM_SCALE]);
}

const ON_OBJECTS: Action = Action::new(Group::Tools, "TogglePlaceOnObjects", "Place on top of objects", |workbench| {
    workbench.settings.tools.place_on_objects ^= true;
})
.found_by("stack surface")
.on_when(|workbench| workbench.settings.tools.place_on_objects);

const RANDOM_YAW: Action = Action::new(Group::Tools, "ToggleRandomYaw", "Place with a random yaw", |workbench| {
    workbench.settings.tools.random_yaw ^= true;
})
.found_by("randomise randomize rotation")
.on_when(|workbench| workbench.settings.tools.random_yaw);

const RANDOM_SCALE: Action = Action::new(Group::Tools, "ToggleRandomScale", "Place with a random scale", |workbench| {
    workbench.settings.tools.random_scale ^= true;
})
.found_by("randomise randomize size")
.on_when(|workbench| workbench.settings.tools.random_scale);

impl ToolUi for PlaceTool {
    fn show_options(&self, ui: &mut egui::Ui, strip: &mut OptionStrip<'_>) {
        tool_options::show_grid_snap(ui, strip);
        tool_options::show_angle_snap(ui, strip);
        tool_options::show_object_snap(ui, strip);
        strip.button(ui, WORK_HEIGHT, icons::ICON_STACKS, "");
        ui.separator();
        strip.switch(ui, ON_OBJECTS, "On objects");
        strip.switch(ui, ALONG_NORMAL, "Along slope");
        strip.switch(ui, RANDOM_YAW, "Random yaw");
        strip.switch(ui, RANDOM_SCALE, "Random scale");
        let options = &mut strip.options;
        if options.random_scale {
            for (factor, name) in options.scale_range.iter_mut().zip(["Least scale", "Greatest scale"]) {
                OptionStrip::number(ui, factor, name, |field| field.range(0.01..=100.0).speed(0.01));
            }
        }
    }

    fn hints(&self, context: &HintContext<'_>) -> Vec<String> {
        let turn = context.keys(&[TURN_LEFT, TURN_RIGHT], "turn");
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
                let stop = context.keys(&[CANCEL], "stop");
                let like = context.keys(&[NEXT_PIECE], "a like piece");
                context.list(&[&place, "Drag: turn it", "Shift + drag: a run", &turn, &like, context.snap(), &stop])
            }
        }
    }
}
