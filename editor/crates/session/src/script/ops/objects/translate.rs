//! The op `translate`.

use editor_edit::commands::{Command, Motion};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, take_targets};

pub const OP: Op = Op::new(
    "translate",
    "Moves objects as a drag does: each joins the zone that it ends over.",
    &[schema_of::<TargetKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// How far, along X, Y and Z.
    by: [f64; 3],
    /// Whether `by` is along each object's own axes.
    #[serde(default)]
    local: bool,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(Command::Arrange(targets, Motion::Move { by: keys.by.into(), own_axes: keys.local }).into())
}
