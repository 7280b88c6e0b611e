//! `regroup` moves objects into a group that exists, or out of all groups.

use editor_edit::commands::Command;
use editor_edit::commands::groups::Regroup;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::holder_of;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::take_targets;

pub const OP: Op = Op::new("regroup", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    parent: Option<String>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    let parent = keys.parent.map(|parent| holder_of(context.level, &parent)).transpose()?;
    Ok(Command::new(Regroup { targets, parent }).into())
}
