//! The op `bake`.

use editor_edit::commands::LandEdit;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::{ZoneKeys, take_zone};
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op =
    Op::new("bake", "Takes the heights of a zone's LimTex from its terrain model.", &[schema_of::<ZoneKeys>], run);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let zone = take_zone(context.level, &mut line)?;
    line.finish()?;
    Ok(LandEdit::Bake(zone).into())
}
