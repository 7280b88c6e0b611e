//! The interface of the tool that places objects along a path.

use editor_session::tools::path::PathTool;
use editor_session::tools::{Gesture, Tool as _};
use editor_session::workspace::Workspace;
use eframe::egui::{self, Key};
use egui_material_icons::icons;

use crate::dock::Tab;
use crate::features::objects::DELETE;
use crate::features::tool_options::{self, CANCEL};
use crate::workbench::keys::plain;
use crate::workbench::{Action, Group, HintContext, OptionStrip, Registry, ToolButton, ToolUi};

pub fn register(registry: &mut Registry) {
    registry.add_tool::<PathTool>(&[PATH]);
    registry.add_actions(&[FINISH]);
}

pub const PATH: ToolButton = ToolButton {
    action: Action::new(Group::Land, "PathTool", "Place along a path", |workbench| {
        workbench.use_tool::<PathTool>(|_| {});
        workbench.layout.reveal(Tab::Land);
    })
    .found_by("fence wall row array")
    .keys(&[plain(Key::V)])
    .on_when(|workbench| workbench.toolbox.active::<PathTool>().is_some()),
    icon: icons::ICON_FENCE,
    name: "Path",
    workspaces: &[Workspace::Land, Workspace::Build],
};

pub const FINISH: Action = Action::new(Group::Land, "FinishPath", "Finish the path or the shape", |workbench| {
    workbench.toolbox.finish_drawing()
})
.keys(&[plain(Key::Enter)])
.enabled_when(|workbench| workbench.toolbox.is_drawing())
.keeps_gesture_when(|_| true);

impl ToolUi for PathTool {
    fn show_options(&self, ui: &mut egui::Ui, strip: &mut OptionStrip<'_>) {
        tool_options::show_grid_snap(ui, strip);
        strip.button(ui, FINISH, icons::ICON_CHECK, "Finish");
    }

    fn hints(&self, context: &HintContext<'_>) -> Vec<String> {
        if self.gesture() == Gesture::Drawing {
            let finish = context.mouse_or_key("Double click", FINISH, "finish");
            let back = context.keys(&[DELETE], "one corner back");
            context.list(&["Click: a corner", &finish, &back, &context.keys(&[CANCEL], "cancel")])
        } else {
            let stop = context.keys(&[CANCEL], "stop");
            context.list(&["Click: start a path", "Drag: draw one freehand", context.snap(), &stop])
        }
    }
}
