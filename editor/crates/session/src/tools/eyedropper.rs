//! The tool that chooses an object for a property or a wire, by a click on it.

use editor_edit::commands::Command;
use editor_edit::commands::wiring::{Connect, Refer};
use editor_edit::wording::short_name;
use engine_level::Level;
use engine_map::{EditError, Object, ObjectId};

use super::input::ToolContext;
use super::output::{Intent, ToolOutput};
use super::picking;
use super::pointer::Pointer;
use super::tool::{Gesture, Tool};
use super::wire::show_loose_wire;

/// What an object is being chosen for.
#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    Property { objects: Vec<ObjectId>, property: String },
    NewWire { source: ObjectId },
    WireTarget { source: ObjectId, property: String },
}

impl Purpose {
    /// The object that is to lead to the chosen one, or the first of them.
    fn source(&self) -> Option<ObjectId> {
        match self {
            Self::Property { objects, .. } => objects.first().copied(),
            Self::NewWire { source } | Self::WireTarget { source, .. } => Some(*source),
        }
    }

    fn command(&self, level: &Level, target: ObjectId) -> Result<Command, EditError> {
        Ok(match self.clone() {
            Self::Property { objects, property } => Command::new(Refer { objects, property, target }),
            Self::NewWire { source } => Command::new(Connect::likeliest(level, source, target)?),
            Self::WireTarget { source, property } => Command::new(Connect::led_to(level, source, &property, target)?),
        })
    }
}

/// The camera is free until the click, so the object may be anywhere in the world.
#[derive(Default)]
pub struct EyedropperTool {
    pub purpose: Option<Purpose>,
    is_pressed: bool,
}

impl Tool for EyedropperTool {
    fn update(&mut self, context: &ToolContext<'_>, pointer: &Pointer, output: &mut ToolOutput) {
        let level = context.document.level();
        let source = self.purpose.as_ref().and_then(Purpose::source).filter(|id| level.map.object(*id).is_some());
        let (Some(purpose), Some(source)) = (&self.purpose, source) else {
            output.is_done = true;
            return;
        };
        let is_released = (self.is_pressed || pointer.pressed_at.is_some()) && !pointer.is_down;
        self.is_pressed = (self.is_pressed || pointer.pressed_at.is_some()) && pointer.is_down;
        let Some(at) = pointer.hover() else { return };
        // A wire may end where it starts, as when a timer stops itself, but a reference to itself is a slip.
        let is_a_slip = |target: &Object<'_>| matches!(purpose, Purpose::Property { .. }) && target.id() == source;
        let target = picking::object_at(context, at, pointer.ctrl).filter(|target| !is_a_slip(target));
        show_loose_wire(context, source, target.map(|target| target.id()), at, output);
        let Some(target) = target else { return };
        output.hovered.push(target.id());
        match purpose.command(level, target.id()) {
            Ok(command) if is_released => {
                output.intents.push(Intent::Edit(command));
                output.is_done = true;
            }
            Ok(_) => output.read_out = Some(short_name(&target)),
            Err(refusal) if is_released => output.refusal = Some(format!("Not changed: {refusal}")),
            Err(refusal) => output.read_out = Some(format!("No wire: {refusal}")),
        }
    }

    fn gesture(&self) -> Gesture {
        if self.is_pressed { Gesture::Pressed } else { Gesture::None }
    }

    fn cancel(&mut self) {
        self.is_pressed = false;
    }
}
