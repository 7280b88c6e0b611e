//! The tool that measures between two points of the world.

use glam::DVec3;

use super::input::ToolContext;
use super::output::ToolOutput;
use super::pointer::Pointer;
use super::snapping::point_or_vertex;
use super::tool::{Gesture, Tool};

/// A drag measures from its start to its end. The measurement shows until the next.
#[derive(Default)]
pub struct RulerTool {
    ends: Option<[DVec3; 2]>,
    is_measuring: bool,
}

impl Tool for RulerTool {
    fn update(&mut self, context: &ToolContext<'_>, pointer: &Pointer, output: &mut ToolOutput) {
        if let Some((start, _)) = pointer.pressed_at.and_then(|at| point_or_vertex(context, at)) {
            self.ends = Some([start; 2]);
            self.is_measuring = true;
        }
        let at = if self.is_measuring { pointer.position } else { pointer.hover() };
        if let Some((point, is_vertex)) = at.and_then(|at| point_or_vertex(context, at)) {
            output.snap_points.extend(is_vertex.then_some(point));
            if self.is_measuring
                && let Some([_, end]) = &mut self.ends
            {
                *end = point;
            }
        }
        self.is_measuring &= pointer.is_down;
        output.ruler = self.ends;
    }

    fn gesture(&self) -> Gesture {
        if self.is_measuring { Gesture::Dragging } else { Gesture::None }
    }

    fn cancel(&mut self) {
        if std::mem::take(&mut self.is_measuring) {
            self.ends = None;
        }
    }
}
