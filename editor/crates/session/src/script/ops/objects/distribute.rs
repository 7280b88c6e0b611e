//! `distribute` spaces objects evenly along an axis, or else along the line between the ends.

use editor_edit::commands::{Command, Motion};
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{Axis, take_targets};

pub const OP: Op = Op::new("distribute", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    axis: Option<Axis>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(Command::Arrange(targets, Motion::Distribute { axis: keys.axis.map(|axis| axis as usize) }).into())
}
