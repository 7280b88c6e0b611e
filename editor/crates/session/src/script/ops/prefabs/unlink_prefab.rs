//! The op `unlink_prefab`.

use editor_edit::commands::Command;
use editor_edit::commands::prefabs::UnlinkPrefab;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, take_targets};

pub const OP: Op = Op::new("unlink_prefab", "Makes ordinary groups of instances.", &[schema_of::<TargetKeys>], run);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    line.finish()?;
    Ok(Command::new(UnlinkPrefab(targets)).into())
}
