//! The op `fill`.

use editor_edit::commands::Command;
use editor_edit::commands::scatter::{Habitat, Scatter, Spread, Variety};
use schemars::JsonSchema;
use serde::Deserialize;

use super::keys::{HabitatKeys, MixKeys, take_habitat, take_mix, warn_of_unused_margin};
use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::{ZoneKeys, take_zones};
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new(
    "fill",
    "Places objects at random all over some zones.",
    &[schema_of::<ZoneKeys>, schema_of::<MixKeys>, schema_of::<HabitatKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// How many objects each zone gets, whatever the density.
    count: Option<usize>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    if line.has("count") {
        context.warn_if_given(&line, "density", "with `count`");
    }
    warn_of_unused_margin(context, &line);
    let mix = take_mix(&mut line, Variety::default())?;
    let habitat = take_habitat(&mut line)?;
    let zones = take_zones(context.level, &mut line)?;
    let Keys { count } = line.read()?;
    let spread = Spread::Fill(zones, Habitat { count, ..habitat });
    Ok(Command::Scatter(Box::new(Scatter { mix, spread })).into())
}
