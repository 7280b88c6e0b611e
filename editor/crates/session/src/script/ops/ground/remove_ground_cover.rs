//! `remove_ground_cover` takes a cover off the project's list.

use editor_edit::commands::GroundEdit;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("remove_ground_cover", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    name: String,
}

fn run(_: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    Ok(GroundEdit::RemoveCover(keys.name).into())
}
