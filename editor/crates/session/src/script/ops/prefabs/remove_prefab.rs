//! The op `remove_prefab`.

use editor_edit::commands::Command;
use editor_edit::commands::prefabs::DeletePrefab;
use engine_map::Name;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new(
    "remove_prefab",
    "Deletes a prefab. Its instances in this map stay, as ordinary groups.",
    &[schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The name of the prefab.
    name: String,
}

fn run(_: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    Ok(Command::new(DeletePrefab(Name::new(&keys.name))).into())
}
