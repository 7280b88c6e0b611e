//! The op `reorder`.

use editor_edit::commands::Command;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::object_at;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, take_targets};

pub const OP: Op =
    Op::new("reorder", "Moves objects in their zone's draw list.", &[schema_of::<TargetKeys>, schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The index of the object that they are to follow.
    after: usize,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    let objects = context.level.map.objects(targets.iter().copied());
    let zone = objects.first().and_then(|object| object.zone().number()).unwrap_or_default();
    Ok(Command::Reorder { after: object_at(context.level, zone, keys.after)?, targets }.into())
}
