//! The tools that have been used, and the one that is active.

use std::any::{Any, TypeId};
use std::collections::HashMap;

use editor_edit::commands::Command;

use super::input::ToolContext;
use super::output::{Intent, ToolOutput};
use super::pointer::Pointer;
use super::tool::{Gesture, Tool};
use super::transform::TransformTool;
use crate::document::Document;

/// Each tool keeps its state while another is active. The default one is [`TransformTool`].
pub struct Toolbox {
    active: Box<dyn Tool>,
    inactive: HashMap<TypeId, Box<dyn Tool>>,
    /// A gesture was cancelled, and its button is still down.
    awaits_release: bool,
    last_pointer: Pointer,
}

impl Default for Toolbox {
    fn default() -> Self {
        Self {
            active: Box::new(TransformTool::default()),
            inactive: HashMap::new(),
            awaits_release: false,
            last_pointer: Pointer::default(),
        }
    }
}

impl Toolbox {
    /// The active tool, if it is of this type.
    pub fn active<T: Tool>(&self) -> Option<&T> {
        (&*self.active as &dyn Any).downcast_ref()
    }

    pub fn active_mut<T: Tool>(&mut self) -> Option<&mut T> {
        (&mut *self.active as &mut dyn Any).downcast_mut()
    }

    /// Makes the tool of this type the active one, and lets `set_up` choose its mode.
    pub fn activate<T: Tool + Default>(&mut self, set_up: impl FnOnce(&mut T)) {
        if self.active::<T>().is_none() {
            let tool = self.inactive.remove(&TypeId::of::<T>()).unwrap_or_else(|| Box::new(T::default()));
            let mut former = std::mem::replace(&mut self.active, tool);
            former.cancel();
            self.inactive.insert((&*former as &dyn Any).type_id(), former);
        }
        if let Some(tool) = self.active_mut() {
            set_up(tool);
        }
    }

    /// Goes back to the default tool, in the mode that it last had. False if that was active already.
    pub fn activate_default(&mut self) -> bool {
        let was_another = self.active::<TransformTool>().is_none();
        self.activate::<TransformTool>(|_| {});
        was_another
    }

    pub fn gesture(&self) -> Gesture {
        match self.active.gesture() {
            Gesture::None if self.awaits_release => Gesture::Cancelled,
            gesture => gesture,
        }
    }

    pub fn is_dragging(&self) -> bool {
        matches!(self.gesture(), Gesture::Dragging | Gesture::Carrying)
    }

    pub fn is_drawing(&self) -> bool {
        self.gesture() == Gesture::Drawing
    }

    /// Whether a gesture is more than a click, also after it was cancelled, until its button is released.
    pub fn is_mid_gesture(&self) -> bool {
        !matches!(self.gesture(), Gesture::None | Gesture::Pressed)
    }

    /// Takes one frame of the pointer.
    pub fn update(&mut self, context: &ToolContext<'_>, pointer: &Pointer) -> ToolOutput {
        self.last_pointer = *pointer;
        if !pointer.is_down || pointer.pressed_at.is_some() {
            self.awaits_release = false;
        }
        let mut output = ToolOutput::default();
        self.active.update(context, pointer, &mut output);
        if output.is_done {
            self.activate_default();
        }
        output
    }

    /// Drops the gesture in progress. The caller drops its preview.
    pub fn cancel_gesture(&mut self) {
        let gesture = self.gesture();
        self.active.cancel();
        self.awaits_release = !matches!(gesture, Gesture::None | Gesture::Drawing);
        if gesture == Gesture::Carrying {
            self.activate_default();
        }
    }

    /// Ends the gesture in progress as releasing the button would, or a drawing at its last point.
    pub fn finish_gesture(&mut self, context: &ToolContext<'_>) -> Vec<Intent> {
        if self.drawn_so_far().is_some() {
            self.active.finish_drawing();
        } else if !self.is_dragging() {
            return Vec::new();
        }
        let released = Pointer { is_down: false, is_over: false, pressed_at: None, ..self.last_pointer };
        self.update(context, &released).intents
    }

    /// Has the next update finish the drawing at its last point.
    pub fn finish_drawing(&mut self) {
        self.active.finish_drawing();
    }

    pub fn remove_last_point(&mut self) {
        self.active.remove_last_point();
    }

    /// What the Delete key does in place of deleting the selection.
    pub fn deletion(&self, document: &Document) -> Option<Command> {
        self.active.deletion(document)
    }

    /// What finishing the drawing now would do.
    pub fn drawn_so_far(&self) -> Option<&Command> {
        self.active.drawn_so_far()
    }
}
