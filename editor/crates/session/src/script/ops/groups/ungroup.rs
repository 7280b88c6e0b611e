//! `ungroup` takes groups apart.

use editor_edit::commands::Command;
use editor_edit::commands::groups::Ungroup;

use crate::script::error::OpError;
use crate::script::line::{Line, NoKeys};
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::take_targets;

pub const OP: Op = Op::new("ungroup", run);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    line.read::<NoKeys>()?;
    Ok(Command::new(Ungroup { targets }).into())
}
