//! The op `reset_cover`.

use editor_edit::commands::land::Sowing;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{CoverKeys, brush_cover, brushwork_schema};

pub const OP: Op = Op::new(
    "reset_cover",
    "Leaves a ground cover to the textures again, along a stroke.",
    &[brushwork_schema, schema_of::<CoverKeys>],
    run,
);

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    brush_cover(context, line, Sowing::Reset)
}
