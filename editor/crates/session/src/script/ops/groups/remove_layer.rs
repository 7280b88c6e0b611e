//! `remove_layer` removes a layer. Its objects stay, on none.

use editor_edit::commands::Command;
use editor_edit::commands::layers::EditLayer;
use engine_map::Name;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("remove_layer", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    name: String,
}

fn run(_: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    Ok(Command::new(EditLayer { name: Name::new(&keys.name), to: None }).into())
}
