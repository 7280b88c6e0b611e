//! The op `remove_layer`.

use editor_edit::commands::Command;
use editor_edit::commands::layers::EditLayer;
use engine_map::Name;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("remove_layer", "Removes a layer. Its objects stay, on none.", &[schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The name of the layer.
    name: String,
}

fn run(_: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    Ok(Command::new(EditLayer { name: Name::new(&keys.name), to: None }).into())
}
