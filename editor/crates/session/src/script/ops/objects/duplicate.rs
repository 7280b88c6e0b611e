//! The op `duplicate`.

use editor_edit::commands::{Command, Motion};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, take_targets};

pub const OP: Op = Op::new("duplicate", "Adds copies of objects.", &[schema_of::<TargetKeys>, schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// How far the copies are from the originals, along X, Y and Z.
    by: Option<[f64; 3]>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(Command::Duplicate(targets, Motion::by(keys.by.unwrap_or_default().into())).into())
}
