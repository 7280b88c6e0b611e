//! `drop` puts objects on the ground, or on whatever is below them.

use editor_edit::commands::support::Onto;
use editor_edit::commands::{Command, Motion};
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::take_targets;

pub const OP: Op = Op::new("drop", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    #[serde(default)]
    onto: Onto,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    let motion = if keys.onto == Onto::Surface { Motion::DropToSurface } else { Motion::DropToGround };
    Ok(Command::Arrange(targets, motion).into())
}
