//! The interface of the tool that measures.

use editor_session::tools::ruler::RulerTool;
use editor_session::workspace::Workspace;
use eframe::egui::Key;
use egui_material_icons::icons;

use crate::features::tool_options::CANCEL;
use crate::workbench::keys::plain;
use crate::workbench::{Action, Group, HintContext, Registry, ToolButton, ToolUi};

pub fn register(registry: &mut Registry) {
    registry.add_tool::<RulerTool>(&[ToolButton {
        action: RULER,
        icon: icons::ICON_STRAIGHTEN,
        name: "Ruler",
        workspaces: &[Workspace::Land, Workspace::Build],
    }]);
}

pub const RULER: Action =
    Action::new(Group::Tools, "RulerTool", "Ruler", |workbench| workbench.use_tool::<RulerTool>(|_| {}))
        .found_by("measure distance tape")
        .keys(&[plain(Key::M)])
        .on_when(|workbench| workbench.toolbox.active::<RulerTool>().is_some());

impl ToolUi for RulerTool {
    fn hints(&self, context: &HintContext<'_>) -> Vec<String> {
        context.list(&[
            "Drag: measure",
            "It snaps to a vertex that is close",
            &context.keys(&[CANCEL], "stop measuring"),
        ])
    }
}
