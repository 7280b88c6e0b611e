//! `bake_shape` turns shapes into ordinary ground and objects.

use editor_edit::commands::Command;
use editor_edit::commands::shapes::BakeShapes;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::line::NoKeys;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::take_targets;

pub const OP: Op = Op::new("bake_shape", run);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let NoKeys {} = line.read()?;
    Ok(Command::new(BakeShapes(targets)).into())
}
