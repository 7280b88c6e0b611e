//! The op `move_ground_texture`.

use editor_edit::commands::GroundEdit;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new(
    "move_ground_texture",
    "Moves a texture in the project's list, which repaints nothing.",
    &[schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The name of the ground texture.
    name: String,
    /// Its new place, counted from 0.
    to: usize,
}

fn run(_: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    Ok(GroundEdit::MoveTexture(keys.name, keys.to).into())
}
