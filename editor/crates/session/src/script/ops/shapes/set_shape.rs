//! `set_shape` changes the options of shapes, or gives them a style.

use editor_edit::commands::Command;
use editor_edit::commands::shapes::SetOptions;

use super::keys::{read_options, shape_of};
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::take_targets;

pub const OP: Op = Op::new("set_shape", run);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let first = *targets.first().ok_or(OpError::Missing("a shape"))?;
    let changes = read_options(context.level, shape_of(context.level, first)?.kind, line)?;
    if changes.is_empty() {
        return Err(OpError::Missing("an option to set, or a `style`"));
    }
    Ok(Command::new(SetOptions { targets, changes }).into())
}
