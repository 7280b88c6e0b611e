//! The op `set`.

use editor_edit::commands::Command;
use engine_map::Change;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::{JsonObject, Line};
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, take_targets};
use crate::script::values::{PartialVector, property_schema, read_properties};

pub const OP: Op = Op::new(
    "set",
    "Changes the values that it gives. The objects stay in their zones.",
    &[schema_of::<TargetKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// X, Y and Z from the zone's centre. A `null` leaves an axis alone.
    pos: Option<PartialVector>,
    /// The turns about X, Y and Z, in radians. A `null` leaves an axis alone.
    rotate: Option<PartialVector>,
    /// The scale along X, Y and Z. A `null` leaves an axis alone.
    scale: Option<PartialVector>,
    /// Properties by name, each with a value or a list of them. A `null` removes one.
    #[schemars(extend("additionalProperties" = property_schema()))]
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
