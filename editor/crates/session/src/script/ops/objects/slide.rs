//! The op `slide`.

use editor_edit::commands::{Command, Motion};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, take_targets};

pub const OP: Op = Op::new(
    "slide",
    "Moves objects, and keeps their heights above the ground.",
    &[schema_of::<TargetKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// How far, along X and Z.
    by: [f64; 2],
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(Command::Arrange(targets, Motion::Slide(keys.by.into())).into())
}
