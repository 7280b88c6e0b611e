//! What every tool does.

use std::any::Any;

use editor_edit::commands::Command;

use super::input::ToolContext;
use super::output::ToolOutput;
use super::pointer::Pointer;
use crate::document::Document;

/// How far a tool has got with the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    None,
    /// The button is down, and this may yet be a click.
    Pressed,
    /// The button is down, and releasing it ends the gesture. The camera holds still meanwhile.
    Dragging,
    /// A drag that began outside the viewport, as one out of the palette does.
    Carrying,
    /// Points are being clicked one by one, so the gesture lasts between clicks.
    Drawing,
    /// Nothing happens until the button is released.
    Cancelled,
}

/// A way of using the pointer in the viewport.
pub trait Tool: Any {
    /// Takes one frame of the pointer.
    fn update(&mut self, context: &ToolContext<'_>, pointer: &Pointer, output: &mut ToolOutput);

    fn gesture(&self) -> Gesture;

    /// Forgets the gesture in progress. The caller drops its preview.
    fn cancel(&mut self);

    /// While [`Gesture::Drawing`], has the next update finish at the last point.
    fn finish_drawing(&mut self) {}

    /// While [`Gesture::Drawing`], takes back the last point.
    fn remove_last_point(&mut self) {}

    /// What the Delete key does in place of deleting the selection, if the tool has chosen a part of that.
    fn deletion(&self, _document: &Document) -> Option<Command> {
        None
    }

    /// While [`Gesture::Drawing`], what finishing now would do. That counts as unsaved work.
    fn drawn_so_far(&self) -> Option<&Command> {
        None
    }
}
