//! The op `disconnect`.

use editor_edit::commands::Command;
use editor_edit::commands::wiring::Disconnect;
use engine_level::prelude::*;
use engine_map::wire::{WrittenWire, wires_of};
use engine_map::{Name, ObjectId};
use schemars::JsonSchema;
use serde::Deserialize;

use super::end::End;
use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new(
    "disconnect",
    "Removes the wires of an object that have the event, the target and the action that are given.",
    &[schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The object that the wires start from: its id, or its zone and its index.
    source: End,
    /// Only the wires from this event.
    event: Option<String>,
    /// Only the wires to this object: its id, or its zone and its index.
    target: Option<End>,
    /// Only the wires to this action.
    action: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("that object has no such wire")]
struct NoSuchWire;

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let map = &context.level.map;
    let source = keys.source.find(context.level)?;
    let target: Option<ObjectId> = keys.target.map(|end| end.find(context.level)).transpose()?;
    let [event, action] = [keys.event, keys.action].map(|name| name.as_deref().map(Name::new));
    let is_meant = |written: &WrittenWire| match &written.wire {
        Ok(wire) => {
            event.as_ref().is_none_or(|event| *event == wire.event)
                && action.as_ref().is_none_or(|action| *action == wire.action)
                && target.is_none_or(|target| map.holder(&wire.target).is_some_and(|own| own.id() == target))
        }
        Err(_) => event.is_none() && action.is_none() && target.is_none(),
    };
    let wires = map.object(source).map(|object| wires_of(&object)).unwrap_or_default();
    let properties: Vec<_> = wires.into_iter().filter(is_meant).map(|written| written.property).collect();
    if properties.is_empty() {
        return Err(OpError::refused(NoSuchWire));
    }
    Ok(Command::new(Disconnect { source, properties }).into())
}
