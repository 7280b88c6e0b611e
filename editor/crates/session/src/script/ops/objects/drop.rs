//! `drop` puts objects on the ground.

use editor_edit::commands::{Command, Motion};

use super::targets::take_targets;
use crate::script::error::OpError;
use crate::script::line::{Line, NoKeys};
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("drop", run);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    line.read::<NoKeys>()?;
    Ok(Command::Arrange(targets, Motion::DropToGround).into())
}
