//! `group` puts objects into a new group.

use editor_edit::commands::Command;
use editor_edit::commands::groups::Group;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::read_uid;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::take_targets;

pub const OP: Op = Op::new("group", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    uid: Option<String>,
    name: Option<String>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(Command::new(Group { targets, uid: read_uid(keys.uid)?, name: keys.name }).into())
}
