//! The op `move_to_layer`.

use editor_edit::commands::Command;
use editor_edit::commands::layers::MoveToLayer;
use engine_map::Name;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, take_targets};

pub const OP: Op = Op::new(
    "move_to_layer",
    "Puts objects on a layer, or on none.",
    &[schema_of::<TargetKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The name of the layer. With none, they are on no layer.
    layer: Option<String>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(Command::new(MoveToLayer { targets, layer: keys.layer.as_deref().map(Name::new) }).into())
}
