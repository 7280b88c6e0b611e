//! The tool that chooses an object for a property or a wire, by a click on it.

use editor_edit::commands::Command;
use editor_edit::commands::wiring::{Connect, Refer};
use editor_edit::wording::short_name;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::name::same_word;
use engine_map::syntax::relation::{MARKER, ROUTE};
use engine_map::{EditError, Object, ObjectId};
use engine_runtime::{stock_of, stock_properties};
use glam::{DVec2, Vec3Swizzles};

use super::input::ToolContext;
use super::output::{Intent, ToolOutput};
use super::picking;
use super::pointer::Pointer;
use super::shape::Outlines;
use super::tool::{Gesture, Tool};
use super::wire::show_loose_wire;

const NOTHING_THERE: &str =
    "Nothing was chosen: click an object that is not locked, the line of a shape, or a row of the outliner";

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

    /// A wire may end where it starts, as when a timer stops itself, but a reference to itself is a slip.
    fn is_a_slip(&self, target: ObjectId) -> bool {
        matches!(self, Self::Property { .. }) && self.source() == Some(target)
    }

    /// The edit that choosing an object makes, or why that object cannot be chosen.
    pub fn command(&self, level: &Level, target: ObjectId) -> Result<Command, EditError> {
        Ok(match self.clone() {
            Self::Property { property, .. } if self.is_a_slip(target) => {
                return Err(EditError::new(format!("{property} must lead to another object, not to its own")));
            }
            Self::Property { objects, property } => {
                check_suits(level, &objects, &property, target)?;
                Command::new(Refer { objects, property, target })
            }
            Self::NewWire { source } => Command::new(Connect::likeliest(level, source, target)?),
            Self::WireTarget { source, property } => Command::new(Connect::led_to(level, source, &property, target)?),
        })
    }
}

/// Refuses an object that a stock behaviour could make nothing of, or that is surely a slip of the pointer.
fn check_suits(level: &Level, objects: &[ObjectId], property: &str, target: ObjectId) -> Result<(), EditError> {
    let source = objects.first().and_then(|id| level.map.object(*id));
    let (Some(source), Some(target)) = (source, level.map.object(target)) else { return Ok(()) };
    let is =
        |name: &str| same_word(name, property) && stock_properties(level, &source).iter().any(|own| own.name == name);
    let wanted = if is("Key") && stock_of(level, target.type_name()).is_none_or(|stock| stock.name != "pick_up") {
        "a pick-up"
    } else if is("Route") && ![ROUTE, MARKER].contains(&target.type_name().folded()) {
        "a route or a marker"
    } else {
        return Ok(());
    };
    Err(EditError::new(format!("{property} must lead to {wanted}, which {} is not", short_name(&target))))
}

/// The camera is free until the click, so the object may be anywhere in the world.
#[derive(Default)]
pub struct EyedropperTool {
    pub purpose: Option<Purpose>,
    is_pressed: bool,
    outlines: Outlines,
}

impl EyedropperTool {
    /// The object under a point, or the shape whose line is there.
    fn target_at<'a>(&self, context: &ToolContext<'a>, at: DVec2, takes_group: bool) -> Option<Object<'a>> {
        let level = context.document.shown();
        let object = picking::object_at(context, at, takes_group);
        let is_scenery =
            |object: &Object<'_>| !level.is_built_in(object) && stock_of(level, object.type_name()).is_none();
        // A guard stands on its own route, and a line is drawn over floors, walls and the fence that it has made.
        let gives_way = |object: &Object<'_>| match &self.purpose {
            Some(purpose @ Purpose::Property { .. }) => purpose.is_a_slip(object.id()) || is_scenery(object),
            Some(Purpose::NewWire { .. } | Purpose::WireTarget { .. }) | None => false,
        };
        if object.as_ref().is_none_or(gives_way)
            && let Some(shape) = self.outlines.pick_by_line(context, at).and_then(|id| level.map.object(id))
        {
            return Some(if takes_group { context.document.unit_of(shape) } else { shape });
        }
        object
    }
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
        self.outlines.update(context.document, Some(context.projection.camera.eye.xz()));
        let target = pointer.hover().and_then(|at| self.target_at(context, at, pointer.ctrl));
        let target_id = target.map(|target| target.id());
        // Shapes have no actions, so only a property has use for their lines.
        let is_for_a_property = matches!(purpose, Purpose::Property { .. });
        if is_for_a_property {
            output.ground_lines.extend(self.outlines.ground_lines(target_id));
        }
        let Some(at) = pointer.hover() else { return };
        show_loose_wire(context, source, target_id, at, output);
        let Some(target) = target else {
            output.refusal = is_released.then(|| NOTHING_THERE.to_owned());
            return;
        };
        output.hovered.push(target.id());
        match purpose.command(level, target.id()) {
            Ok(command) if is_released => {
                output.intents.push(Intent::Edit(command));
                output.is_done = true;
            }
            Ok(_) => output.read_out = Some(short_name(&target)),
            Err(refusal) if is_released => output.refusal = Some(format!("Not changed: {refusal}")),
            Err(refusal) if is_for_a_property => output.read_out = Some(refusal.to_string()),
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
