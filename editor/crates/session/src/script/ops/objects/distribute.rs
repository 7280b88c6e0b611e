//! The op `distribute`.

use editor_edit::commands::{Command, Motion};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{Axis, TargetKeys, take_targets};

pub const OP: Op = Op::new(
    "distribute",
    "Spaces objects evenly along an axis, or else along the line between the ends.",
    &[schema_of::<TargetKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The axis of the world. With none, the line between the ends.
    axis: Option<Axis>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(Command::Arrange(targets, Motion::Distribute { axis: keys.axis.map(|axis| axis as usize) }).into())
}
