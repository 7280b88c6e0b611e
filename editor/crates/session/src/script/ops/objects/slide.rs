//! `slide` moves objects, and keeps their heights above the ground.

use editor_edit::commands::{Command, Motion};
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::take_targets;

pub const OP: Op = Op::new("slide", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    /// Along X and Z.
    by: [f64; 2],
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(Command::Arrange(targets, Motion::Slide(keys.by.into())).into())
}
