//! `repeat` carries the last duplicate on into a row.

use editor_edit::commands::Command;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("repeat", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    count: Option<usize>,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    Ok(Command::Repeat { pairs: context.last_duplicate.clone(), count: keys.count.unwrap_or(1) }.into())
}
