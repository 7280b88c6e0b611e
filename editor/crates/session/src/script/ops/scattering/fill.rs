//! `fill` places objects at random all over some zones.

use editor_edit::commands::Command;
use editor_edit::commands::scatter::{Habitat, Scatter, Spread, Variety};

use super::keys::{take_habitat, take_mix, warn_of_unused_margin};
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::take_zones;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("fill", run);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    if line.has("count") {
        context.warn_if_given(&line, "density", "with `count`");
    }
    warn_of_unused_margin(context, &line);
    line.remove("op");
    let mix = take_mix(&mut line, Variety::default())?;
    let count = line.take("count")?;
    let habitat = Habitat { count, ..take_habitat(&mut line)? };
    let spread = Spread::Fill(take_zones(context.level, &mut line)?, habitat);
    line.finish()?;
    Ok(Command::Scatter(Box::new(Scatter { mix, spread })).into())
}
