//! `set_pivot` puts a group's pivot at a point of the world.

use editor_edit::commands::Command;
use editor_edit::commands::groups::SetPivot;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::take_target;

pub const OP: Op = Op::new("set_pivot", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    to: [f64; 3],
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let target = take_target(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(Command::new(SetPivot { group: target, to: keys.to.into() }).into())
}
