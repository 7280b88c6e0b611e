//! `mirror` reflects objects along an axis of the world, about their middle or each about its origin.

use editor_edit::commands::{About, Command, Motion};
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{Axis, shared_pivot, take_targets};

pub const OP: Op = Op::new("mirror", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    axis: Axis,
    #[serde(default)]
    each: bool,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    let about = shared_pivot(context.level, &targets, keys.each).unwrap_or(About::EachWithWorldAxes);
    Ok(Command::Arrange(targets, Motion::Mirror { axis: keys.axis as usize, about }).into())
}
