//! The op `refer`.

use editor_edit::commands::Command;
use editor_edit::commands::wiring::Refer;
use schemars::JsonSchema;
use serde::Deserialize;

use super::end::End;
use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, take_targets};

pub const OP: Op = Op::new(
    "refer",
    "Has a property of some objects refer to another, as the eyedropper does.",
    &[schema_of::<TargetKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The name of the property.
    property: String,
    /// The object to refer to: its id, or its zone and its index.
    target: End,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let objects = take_targets(context.level, &mut line)?;
    let Keys { property, target } = line.read()?;
    Ok(Command::new(Refer { objects, property, target: target.find(context.level)? }).into())
}
