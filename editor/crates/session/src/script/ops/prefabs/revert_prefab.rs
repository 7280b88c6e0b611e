//! `revert_prefab` takes back the overrides of instances or of their pieces: all, or those of one field.

use editor_edit::commands::Command;
use editor_edit::commands::prefabs::{RevertPrefab, RevertScope};
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::take_targets;

pub const OP: Op = Op::new("revert_prefab", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    field: Option<String>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(Command::new(RevertPrefab { targets, scope: keys.field.map_or(RevertScope::All, RevertScope::Field) }).into())
}
