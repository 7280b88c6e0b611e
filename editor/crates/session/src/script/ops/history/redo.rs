//! The op `redo`.

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("redo", "Makes the last step that was undone again.", &[], run);

fn run(_: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    line.finish()?;
    Ok(Outcome::Redo)
}
