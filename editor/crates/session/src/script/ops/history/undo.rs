//! `undo` takes back the script's last step.

use super::no_keys::refuse_keys;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Batching, Context, Op, Outcome};

pub const OP: Op = Op { batching: Batching::Undoes, ..Op::new("undo", run) };

fn run(_: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    refuse_keys(&line, OP.name)?;
    Ok(Outcome::Undo)
}
