//! The op `apply_prefab`.

use editor_edit::commands::Command;
use editor_edit::commands::prefabs::ApplyPrefab;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, take_target};

pub const OP: Op = Op::new(
    "apply_prefab",
    "Makes what differs on an instance part of its prefab, and has every instance follow.",
    &[schema_of::<TargetKeys>],
    run,
);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let target = take_target(context.level, &mut line)?;
    line.finish()?;
    Ok(Command::new(ApplyPrefab(target)).into())
}
