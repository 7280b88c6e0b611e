//! The op `replace`.

use editor_edit::commands::Command;
use engine_map::Name;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, take_targets};

pub const OP: Op =
    Op::new("replace", "Gives objects another type.", &[schema_of::<TargetKeys>, schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The name of their new type.
    #[serde(rename = "type")]
    type_name: String,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(Command::Replace { targets, type_name: Name::new(&keys.type_name), model: None }.into())
}
