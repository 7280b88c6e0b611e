//! `make_prefab` makes a linked prefab of a group, which becomes its first instance.

use editor_edit::commands::Command;
use editor_edit::commands::prefabs::MakePrefab;
use engine_map::Name;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::take_targets;

pub const OP: Op = Op::new("make_prefab", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    name: String,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(Command::new(MakePrefab { targets, name: Name::new(&keys.name) }).into())
}
