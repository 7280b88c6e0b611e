//! `add_grid` adds a grid of linked zones. Its keys are the fields of the grid that the editor's own form fills in.

use editor_edit::commands::LandEdit;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("add_grid", run);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    if !line.has("hills") && !line.has("landform") {
        context.warn_if_given(&line, "seed", "without `hills`");
    }
    line.remove("op");
    let grid = serde_json::from_value(line.into_json()).map_err(OpError::BadKeys)?;
    Ok(LandEdit::AddGrid(grid).into())
}
