//! `save_style` keeps the options of a shape under a name, and `remove_style` forgets them.

use editor_edit::commands::Command;
use editor_edit::commands::shapes::{RemoveStyle, SaveStyle};
use engine_map::Name;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::take_target;

pub const SAVE: Op = Op::new("save_style", save);
pub const REMOVE: Op = Op::new("remove_style", remove);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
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
