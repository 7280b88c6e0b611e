//! The op `scatter`.

use editor_edit::commands::Command;
use editor_edit::commands::scatter::{Scatter, Spread, Variety};

use super::keys::{HabitatKeys, MixKeys, take_habitat, take_mix, warn_of_unused_margin};
use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{take_trail, trail_schema};

pub const OP: Op = Op::new(
    "scatter",
    "Places objects at random along a stroke.",
    &[trail_schema, schema_of::<MixKeys>, schema_of::<HabitatKeys>],
    run,
);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    context.warn_if_given(&line, "strength", "on this op");
    warn_of_unused_margin(context, &line);
    let mix = take_mix(&mut line, Variety::default())?;
    let trail = take_trail(context.level, &mut line)?;
    let spread = Spread::Brush(trail, take_habitat(&mut line)?);
    line.finish()?;
    Ok(Command::Scatter(Box::new(Scatter { mix, spread })).into())
}
