//! `reset_cover` leaves a ground cover to the textures again, along a stroke.

use editor_edit::commands::land::Sowing;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::brush_cover;

pub const OP: Op = Op::new("reset_cover", run);

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    brush_cover(context, line, Sowing::Reset)
}
