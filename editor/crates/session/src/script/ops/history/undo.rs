//! The op `undo`.

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Batching, Context, Op, Outcome};

pub const OP: Op = Op { batching: Batching::Undoes, ..Op::new("undo", "Takes back the script's last step.", &[], run) };

fn run(_: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    line.finish()?;
    Ok(Outcome::Undo)
}
