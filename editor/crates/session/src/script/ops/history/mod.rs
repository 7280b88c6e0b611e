//! The ops that step through a script's own edits.

mod redo;
mod undo;

use crate::script::op::Op;

pub const OPS: &[Op] = &[undo::OP, redo::OP];
