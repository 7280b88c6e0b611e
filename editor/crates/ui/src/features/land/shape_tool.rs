//! The options and hints of the tool that draws and edits shapes.

use editor_edit::shape::Kind;
use editor_session::tools::shape::{ShapeTool, selected_shape};
use editor_session::tools::{Gesture, Tool as _};
use eframe::egui;
use egui_material_icons::icons;

use super::path_tool::FINISH;
use crate::features::objects::DELETE;
use crate::features::shapes::{JOIN, REVERSE, SHAPE, SHARPEN, SPLIT};
use crate::features::tool_options::{self, CANCEL};
use crate::workbench::{HintContext, OptionStrip, Registry, ToolUi};

pub fn register(registry: &mut Registry) {
    registry.add_tool::<ShapeTool>(&[SHAPE]);
}

impl ToolUi for ShapeTool {
    fn show_options(&self, ui: &mut egui::Ui, strip: &mut OptionStrip<'_>) {
        tool_options::show_grid_snap(ui, strip);
        if self.armed.is_some() {
            return strip.button(ui, FINISH, icons::ICON_CHECK, "Finish");
        }
        strip.button(ui, SHARPEN, icons::ICON_ROUNDED_CORNER, "Corner");
        strip.button(ui, SPLIT, icons::ICON_CALL_SPLIT, "Split");
        strip.button(ui, JOIN, icons::ICON_MERGE, "Join");
        strip.button(ui, REVERSE, icons::ICON_SWAP_HORIZ, "Reverse");
    }

    fn hints(&self, context: &HintContext<'_>) -> Vec<String> {
        let stop = context.keys(&[CANCEL], if self.gesture() == Gesture::None { "stop" } else { "cancel" });
        match (self.gesture(), self.armed) {
            (Gesture::Drawing, _) => {
                let finish = context.mouse_or_key("Double click", FINISH, "finish");
                let back = context.keys(&[DELETE], "one point back");
                context.list(&["Click: a point", &finish, "Click the first: close", &back, &stop])
            }
            (Gesture::Dragging, _) => context.list(&[context.snap(), "Shift: leave the junction", &stop]),
            (_, Some(Kind::Lake)) => context.list(&["Click: fill the hollow there", &stop]),
            (_, Some(kind)) => context.list(&[&format!("Click: start the {}", kind.word()), context.snap(), &stop]),
            (_, None) if selected_shape(context.document).is_some() => {
                let remove = context.keys(&[DELETE], "remove the point");
                context.list(&["Drag: a point", "Drag a small one: insert", "Shift + click: lengthen", &remove, &stop])
            }
            (_, None) => context.list(&["Click: select a shape", "Ctrl + click: add to the selection", &stop]),
        }
    }
}
