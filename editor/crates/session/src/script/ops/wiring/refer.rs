//! `refer` has a property of some objects refer to another, as the eyedropper does.

use editor_edit::commands::Command;
use editor_edit::commands::wiring::Refer;
use serde::Deserialize;

use super::end::End;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::take_targets;

pub const OP: Op = Op::new("refer", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    property: String,
    target: End,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let objects = take_targets(context.level, &mut line)?;
    let Keys { property, target } = line.read()?;
    Ok(Command::new(Refer { objects, property, target: target.find(context.level)? }).into())
}
