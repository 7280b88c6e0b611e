//! The op `add_grid`.

use editor_edit::commands::LandEdit;
use editor_edit::commands::land::Grid;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("add_grid", "Adds a grid of linked zones.", &[schema_of::<Grid>], run);

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    if !line.has("hills") && !line.has("landform") {
        context.warn_if_given(&line, "seed", "without `hills`");
    }
    Ok(LandEdit::AddGrid(line.read()?).into())
}
