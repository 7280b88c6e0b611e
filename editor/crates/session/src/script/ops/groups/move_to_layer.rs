//! `move_to_layer` puts objects on a layer, or on none.

use editor_edit::commands::Command;
use editor_edit::commands::layers::MoveToLayer;
use engine_map::Name;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::take_targets;

pub const OP: Op = Op::new("move_to_layer", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    layer: Option<String>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(Command::new(MoveToLayer { targets, layer: keys.layer.as_deref().map(Name::new) }).into())
}
