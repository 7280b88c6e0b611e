//! The op `revert_prefab`.

use editor_edit::commands::Command;
use editor_edit::commands::prefabs::{RevertPrefab, RevertScope};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, take_targets};

pub const OP: Op = Op::new(
    "revert_prefab",
    "Takes back the overrides of instances or of their pieces: all, or those of one field.",
    &[schema_of::<TargetKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The one field to take back, such as `Pos`. With none, all.
    field: Option<String>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(Command::new(RevertPrefab { targets, scope: keys.field.map_or(RevertScope::All, RevertScope::Field) }).into())
}
