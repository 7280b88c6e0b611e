//! The tool that wires one object to another.

use editor_edit::commands::Command;
use editor_edit::commands::wiring::Connect;
use editor_edit::wording::short_name;
use engine_assets::LoadMode;
use engine_map::ObjectId;
use engine_runtime::Vocabulary;
use glam::DVec2;

use super::arrows::anchor;
use super::input::{CLICK_SLOP, ToolContext};
use super::output::{Intent, ToolOutput};
use super::picking;
use super::pointer::Pointer;
use super::tool::{Gesture, Tool};
use crate::document::SelectionChange;

/// A drag from one object to another makes the likeliest wire between them, and selects its source. A click selects.
#[derive(Default)]
pub struct WireTool {
    press: Option<Press>,
}

struct Press {
    at: DVec2,
    source: Option<ObjectId>,
    has_moved: bool,
}

impl Tool for WireTool {
    fn update(&mut self, context: &ToolContext<'_>, pointer: &Pointer, output: &mut ToolOutput) {
        if let Some(at) = pointer.pressed_at {
            let source = picking::object_at(context, at, false).map(|object| object.id());
            self.press = Some(Press { at, source, has_moved: false });
        }
        let Some(press) = &mut self.press else { return describe_source(context, pointer, output) };
        press.has_moved |= pointer.position.is_some_and(|now| now.distance(press.at) > CLICK_SLOP);
        match press.source {
            Some(source) if press.has_moved => follow_drag(context, pointer, source, output),
            source if !pointer.is_down && !press.has_moved => {
                output.intents.push(Intent::ChangeSelection(SelectionChange::Only(source.into_iter().collect())));
            }
            source => output.hovered.extend(source),
        }
        if !pointer.is_down {
            self.press = None;
        }
    }

    fn gesture(&self) -> Gesture {
        match self.press {
            Some(Press { source: Some(_), has_moved: true, .. }) => Gesture::Dragging,
            Some(_) => Gesture::Pressed,
            None => Gesture::None,
        }
    }

    fn cancel(&mut self) {
        self.press = None;
    }
}

/// Outlines the object under the pointer, and lists the events that a wire could start from.
fn describe_source(context: &ToolContext<'_>, pointer: &Pointer, output: &mut ToolOutput) {
    let Some(object) = pointer.hover().and_then(|at| picking::object_at(context, at, false)) else { return };
    let events = Vocabulary::of(context.document.shown(), &object, LoadMode::Background).events;
    let events = if events.is_empty() { "no events".to_owned() } else { events.join(", ") };
    output.hovered.push(object.id());
    output.read_out = Some(format!("{}: {events}", short_name(&object)));
}

fn follow_drag(context: &ToolContext<'_>, pointer: &Pointer, source: ObjectId, output: &mut ToolOutput) {
    let level = context.document.level();
    let Some(at) = pointer.position else { return };
    let is_inside = context.projection.contains(at);
    let target = picking::object_at(context, at, pointer.ctrl).filter(|target| is_inside && target.id() != source);
    output.hovered.push(source);
    show_loose_wire(context, source, target.map(|target| target.id()), at, output);
    let Some(target) = target else { return };
    output.hovered.push(target.id());
    match Connect::likeliest(level, source, target.id()) {
        Ok(wire) if pointer.is_down => {
            output.read_out = Some(format!("On {}: {} {}", wire.event, wire.action, short_name(&target)));
        }
        Ok(wire) => {
            output.intents.push(Intent::ChangeSelection(SelectionChange::Only(vec![source])));
            output.intents.push(Intent::Edit(Command::new(wire)));
        }
        Err(refusal) if pointer.is_down => output.read_out = Some(format!("No wire: {refusal}")),
        Err(refusal) => output.refusal = Some(format!("No wire was made: {refusal}")),
    }
}

/// Shows an arrow from an object to another, or with none to the pointer.
pub(super) fn show_loose_wire(
    context: &ToolContext<'_>,
    source: ObjectId,
    target: Option<ObjectId>,
    at: DVec2,
    output: &mut ToolOutput,
) {
    let document = context.document;
    let anchor_of = |id| document.shown().map.object(id).map(|object| anchor(document, &object));
    let Some(from) = anchor_of(source) else { return };
    let ray = context.projection.ray(at);
    let on_ground = || context.ground_at(at).map(|hit| hit.point);
    let to = target.and_then(anchor_of).or_else(on_ground).unwrap_or_else(|| ray.at(from.distance(ray.origin)));
    output.loose_wire = Some([from, to]);
}
