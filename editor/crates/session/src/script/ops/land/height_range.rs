//! `height_range` changes the `HeightRange` of some zones, and keeps their ground as it is.

use editor_edit::commands::LandEdit;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::take_zones;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("height_range", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    range: [f64; 2],
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let zones = take_zones(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(LandEdit::HeightRange(zones.into_iter().map(|zone| (zone, keys.range)).collect()).into())
}
