//! The op `reshape`.

use editor_edit::commands::Command;
use editor_edit::commands::shapes::Reshape;
use editor_edit::shape::with_ranks_of;

use super::lookup::shape_of;
use super::points::{points_or_at_schema, take_points};
use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, take_target};

pub const OP: Op =
    Op::new("reshape", "Gives a shape other points.", &[schema_of::<TargetKeys>, points_or_at_schema], run);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let target = take_target(context.level, &mut line)?;
    let shape = shape_of(context.level, target)?;
    let points = with_ranks_of(take_points(shape.kind, &mut line)?, &shape.points);
    line.finish()?;
    Ok(Command::new(Reshape { target, points }).into())
}
