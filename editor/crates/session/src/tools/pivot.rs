//! The tool that puts the selected group's pivot where a click is.

use editor_edit::commands::Command;
use editor_edit::commands::groups::SetPivot;

use super::input::ToolContext;
use super::output::{Intent, ToolOutput};
use super::pointer::Pointer;
use super::snapping::point_or_vertex;
use super::tool::{Gesture, Tool};

#[derive(Default)]
pub struct PivotTool;

impl Tool for PivotTool {
    fn update(&mut self, context: &ToolContext<'_>, pointer: &Pointer, output: &mut ToolOutput) {
        let Some(&group) = context.document.selection().first() else {
            output.is_done = true;
            return;
        };
        let Some((to, _)) = pointer.pressed_at.or(pointer.hover()).and_then(|at| point_or_vertex(context, at)) else {
            return;
        };
        output.snap_points.push(to);
        if pointer.pressed_at.is_some() {
            output.intents.push(Intent::Edit(Command::new(SetPivot { group, to })));
            output.is_done = true;
        }
    }

    fn gesture(&self) -> Gesture {
        Gesture::None
    }

    fn cancel(&mut self) {}
}
