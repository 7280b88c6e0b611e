//! `move_ground_texture` moves a texture in the project's list, which repaints nothing.

use editor_edit::commands::GroundEdit;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("move_ground_texture", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    name: String,
    /// Its new place, counted from 0.
    to: usize,
}

fn run(_: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    Ok(GroundEdit::MoveTexture(keys.name, keys.to).into())
}
