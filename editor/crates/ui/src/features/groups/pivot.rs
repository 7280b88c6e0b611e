//! Setting a group's pivot with a click.

use editor_session::tools::pivot::PivotTool;

use super::grouping::selected_group;
use crate::features::tool_options::CANCEL;
use crate::workspace::{Action, Group, HintContext, Registry, ToolUi};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[SET_PIVOT]);
    registry.add_tool::<PivotTool>(&[]);
}

pub const SET_PIVOT: Action =
    Action::new(Group::Groups, "SetPivot", "Set the pivot", |workspace| workspace.use_tool::<PivotTool>(|_| {}))
        .enabled_when(|workspace| selected_group(workspace.document()).is_some())
        .on_when(|workspace| workspace.toolbox.active::<PivotTool>().is_some());

impl ToolUi for PivotTool {
    fn hints(&self, context: &HintContext<'_>) -> Vec<String> {
        context.list(&[
            "Click: put the pivot there",
            "It snaps to a vertex that is close",
            &context.keys(&[CANCEL], "cancel"),
        ])
    }
}
