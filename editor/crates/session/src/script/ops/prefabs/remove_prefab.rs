//! `remove_prefab` deletes a prefab. Its instances in this map stay, as ordinary groups.

use editor_edit::commands::Command;
use editor_edit::commands::prefabs::DeletePrefab;
use engine_map::Name;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("remove_prefab", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    name: String,
}

fn run(_: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    Ok(Command::new(DeletePrefab(Name::new(&keys.name))).into())
}
