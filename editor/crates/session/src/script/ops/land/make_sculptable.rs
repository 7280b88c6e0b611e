//! The op `make_sculptable`.

use editor_edit::commands::LandEdit;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::{ZoneKeys, take_zone};
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new(
    "make_sculptable",
    "Turns a zone's terrain model into ground that can be sculpted.",
    &[schema_of::<ZoneKeys>],
    run,
);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let zone = take_zone(context.level, &mut line)?;
    line.finish()?;
    Ok(LandEdit::Convert(zone).into())
}
