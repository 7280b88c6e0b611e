//! `set` changes the values that it gives. The objects stay in their zones.

use editor_edit::commands::Command;
use engine_map::Change;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::{JsonObject, Line};
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::take_targets;
use crate::script::values::{PartialVector, read_properties};

pub const OP: Op = Op::new("set", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    pos: Option<PartialVector>,
    /// In radians.
    rotate: Option<PartialVector>,
    scale: Option<PartialVector>,
    properties: Option<JsonObject>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    let change = Change {
        pos: keys.pos.unwrap_or_default(),
        rotate: keys.rotate.unwrap_or_default(),
        scale: keys.scale.unwrap_or_default(),
        properties: read_properties(keys.properties)?,
    };
    Ok(Command::Set(targets.into_iter().map(|id| (id, change.clone())).collect()).into())
}
