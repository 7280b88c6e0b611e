//! The op `set_shape`.

use editor_edit::commands::Command;
use editor_edit::commands::shapes::SetOptions;

use super::lookup::shape_of;
use super::options::{any_options_schema, read_options};
use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, take_targets};

pub const OP: Op = Op::new(
    "set_shape",
    "Changes the options of shapes, or gives them a style.",
    &[schema_of::<TargetKeys>, any_options_schema],
    run,
);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let first = *targets.first().ok_or(OpError::Missing("a shape"))?;
    let changes = read_options(context.level, shape_of(context.level, first)?.kind, line)?;
    if changes.is_empty() {
        return Err(OpError::Missing("an option to set, or a `style`"));
    }
    Ok(Command::new(SetOptions { targets, changes }).into())
}
