//! The op `place_along`.

use editor_edit::commands::Command;
use editor_edit::commands::scatter::{Row, Scatter, Spread, Variety};
use schemars::JsonSchema;
use serde::Deserialize;

use super::keys::{MixKeys, take_mix};
use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{GroundPath, PathKeys, take_path};

pub const OP: Op = Op::new(
    "place_along",
    "Places objects in a row along a path.",
    &[schema_of::<PathKeys>, schema_of::<MixKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The distance between objects. With none, they stand end to end.
    #[schemars(range(min = 0.01))]
    spacing: Option<f64>,
    /// More than 0 makes two rows, this far to either side.
    #[serde(default)]
    #[schemars(range(min = 0))]
    offset: f64,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let mix = take_mix(&mut line, Variety::NONE)?;
    let GroundPath { zone, points, is_curved } = take_path(context.level, &mut line)?;
    let Keys { spacing, offset } = line.read()?;
    let spread = Spread::Along(Row { zone, points, spacing, offset, is_curved });
    Ok(Command::Scatter(Box::new(Scatter { mix, spread })).into())
}
