//! `place_along` places objects in a row along a path.

use editor_edit::commands::Command;
use editor_edit::commands::scatter::{Row, Scatter, Spread, Variety};

use super::keys::take_mix;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::take_points;

pub const OP: Op = Op::new("place_along", run);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    line.remove("op");
    let mix = take_mix(&mut line, Variety::NONE)?;
    let (zone, points) = take_points(context.level, &mut line)?;
    let spacing = line.take("spacing")?;
    let offset = line.take("offset")?.unwrap_or(0.0);
    let is_curved = line.take("curved")? == Some(true);
    let spread = Spread::Along(Row { zone, points, spacing, offset, is_curved });
    line.finish()?;
    Ok(Command::Scatter(Box::new(Scatter { mix, spread })).into())
}
