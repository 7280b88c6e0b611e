//! `remove_type` takes a type out of `project.toml`.

use editor_edit::commands::TypeEdit;
use engine_map::Name;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("remove_type", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    #[serde(rename = "type")]
    type_name: String,
}

fn run(_: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    Ok(TypeEdit::Remove(Name::new(&keys.type_name)).into())
}
