//! The op `regroup`.

use editor_edit::commands::Command;
use editor_edit::commands::groups::Regroup;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::holder_of;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, take_targets};
use crate::script::values::Id;

pub const OP: Op = Op::new(
    "regroup",
    "Moves objects into a group that exists, or out of all groups.",
    &[schema_of::<TargetKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The id of the group. With none, they leave all groups.
    parent: Option<Id>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    let parent = keys.parent.map(|parent| holder_of(context.level, &parent)).transpose()?;
    Ok(Command::new(Regroup { targets, parent }).into())
}
