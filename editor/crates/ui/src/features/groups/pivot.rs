//! Setting a group's pivot with a click.

use editor_session::tools::pivot::PivotTool;

use super::grouping::selected_group;
use crate::features::tool_options::CANCEL;
use crate::workbench::{Action, Group, HintContext, Registry, ToolUi};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[SET_PIVOT]);
    registry.add_tool::<PivotTool>(&[]);
}

pub const SET_PIVOT: Action =
    Action::new(Group::Groups, "SetPivot", "Set the pivot", |workbench| workbench.use_tool::<PivotTool>(|_| {}))
        .found_by("origin")
        .enabled_when(|workbench| selected_group(workbench.document()).is_some())
        .on_when(|workbench| workbench.toolbox.active::<PivotTool>().is_some());

impl ToolUi for PivotTool {
    fn hints(&self, context: &HintContext<'_>) -> Vec<String> {
        context.list(&[
            "Click: put the pivot there",
            "It snaps to a vertex that is close",
            &context.keys(&[CANCEL], "cancel"),
        ])
    }
}
