//! The op `align`.

use editor_edit::commands::{Command, Edge, Motion};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{Axis, TargetKeys, take_targets};

pub const OP: Op =
    Op::new("align", "Lines objects up along an axis.", &[schema_of::<TargetKeys>, schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The axis of the world along which they move.
    axis: Axis,
    /// Which of their coordinates they all get.
    to: Edge,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(Command::Arrange(targets, Motion::Align { axis: keys.axis as usize, to: keys.to }).into())
}
