//! `apply_prefab` makes what differs on an instance part of its prefab, and has every instance follow.

use editor_edit::commands::Command;
use editor_edit::commands::prefabs::ApplyPrefab;

use crate::script::error::OpError;
use crate::script::line::{Line, NoKeys};
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::take_target;

pub const OP: Op = Op::new("apply_prefab", run);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let target = take_target(context.level, &mut line)?;
    line.read::<NoKeys>()?;
    Ok(Command::new(ApplyPrefab(target)).into())
}
