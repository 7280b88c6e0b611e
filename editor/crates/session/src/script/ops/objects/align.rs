//! `align` lines objects up along an axis.

use editor_edit::commands::{Command, Edge, Motion};
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{Axis, take_targets};

pub const OP: Op = Op::new("align", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    axis: Axis,
    to: Edge,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(Command::Arrange(targets, Motion::Align { axis: keys.axis as usize, to: keys.to }).into())
}
