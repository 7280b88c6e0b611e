//! The op `ungroup`.

use editor_edit::commands::Command;
use editor_edit::commands::groups::Ungroup;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, take_targets};

pub const OP: Op = Op::new("ungroup", "Takes groups apart.", &[schema_of::<TargetKeys>], run);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    line.finish()?;
    Ok(Command::new(Ungroup { targets }).into())
}
