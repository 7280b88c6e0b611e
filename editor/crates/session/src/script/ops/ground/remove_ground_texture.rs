//! `remove_ground_texture` takes a texture off the project's list. Its paint stays in the maps.

use editor_edit::commands::GroundEdit;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("remove_ground_texture", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    name: String,
}

fn run(_: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    Ok(GroundEdit::RemoveTexture(keys.name).into())
}
