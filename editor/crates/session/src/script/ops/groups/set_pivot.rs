//! The op `set_pivot`.

use editor_edit::commands::Command;
use editor_edit::commands::groups::SetPivot;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, take_target};

pub const OP: Op = Op::new(
    "set_pivot",
    "Puts a group's pivot at a point of the world.",
    &[schema_of::<TargetKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// X, Y and Z in the world.
    to: [f64; 3],
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let target = take_target(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(Command::new(SetPivot { group: target, to: keys.to.into() }).into())
}
