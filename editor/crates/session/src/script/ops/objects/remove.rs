//! `remove` deletes objects.

use editor_edit::commands::Command;

use crate::script::error::OpError;
use crate::script::line::{Line, NoKeys};
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::take_targets;

pub const OP: Op = Op::new("remove", run);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    line.read::<NoKeys>()?;
    Ok(Command::Remove(targets).into())
}
