//! The op `group`.

use editor_edit::commands::Command;
use editor_edit::commands::groups::Group;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, take_targets};
use crate::script::values::Id;

pub const OP: Op =
    Op::new("group", "Puts objects into a new group.", &[schema_of::<TargetKeys>, schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The group's id. With none, it gets a new one.
    uid: Option<Id>,
    /// The group's name.
    name: Option<String>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(Command::new(Group { targets, uid: keys.uid.map(|id| id.0), name: keys.name }).into())
}
