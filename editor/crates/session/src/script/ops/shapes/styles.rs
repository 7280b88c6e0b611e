//! `save_style` keeps the options of a shape under a name, and `remove_style` forgets them.

use editor_edit::commands::Command;
use editor_edit::commands::shapes::{RemoveStyle, SaveStyle};
use engine_map::Name;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, take_target};

pub const SAVE: Op = Op::new(
    "save_style",
    "Keeps the options of a shape under a name.",
    &[schema_of::<TargetKeys>, schema_of::<Keys>],
    save,
);
pub const REMOVE: Op = Op::new("remove_style", "Takes a style out of `project.toml`.", &[schema_of::<Keys>], remove);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The name of the style.
    name: String,
}

fn save(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let source = take_target(context.level, &mut line)?;
    let Keys { name } = line.read()?;
    Ok(Command::new(SaveStyle { source, name: Name::new(&name) }).into())
}

fn remove(_: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let Keys { name } = line.read()?;
    Ok(Command::new(RemoveStyle(Name::new(&name))).into())
}
