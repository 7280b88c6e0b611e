//! The op `height_range`.

use editor_edit::commands::LandEdit;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::{ZoneKeys, take_zones};
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new(
    "height_range",
    "Changes the `HeightRange` of some zones, and keeps their ground as it is.",
    &[schema_of::<ZoneKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The lowest and the highest height that the zones can hold.
    range: [f64; 2],
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let zones = take_zones(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(LandEdit::HeightRange(zones.into_iter().map(|zone| (zone, keys.range)).collect()).into())
}
