//! `redo` makes the last step that was undone again.

use super::no_keys::refuse_keys;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("redo", run);

fn run(_: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    refuse_keys(&line, OP.name)?;
    Ok(Outcome::Redo)
}
