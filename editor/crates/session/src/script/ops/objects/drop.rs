//! The op `drop`.

use editor_edit::commands::support::Onto;
use editor_edit::commands::{Command, Motion};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, take_targets};

pub const OP: Op = Op::new(
    "drop",
    "Puts objects on the ground, or on whatever is below them.",
    &[schema_of::<TargetKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// What they land on: the ground, or else the first surface below.
    #[serde(default)]
    onto: Onto,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    let motion = if keys.onto == Onto::Surface { Motion::DropToSurface } else { Motion::DropToGround };
    Ok(Command::Arrange(targets, motion).into())
}
