//! `duplicate` adds copies of objects.

use editor_edit::commands::{Command, Motion};
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::take_targets;

pub const OP: Op = Op::new("duplicate", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    by: Option<[f64; 3]>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(Command::Duplicate(targets, Motion::by(keys.by.unwrap_or_default().into())).into())
}
