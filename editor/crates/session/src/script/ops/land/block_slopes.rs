//! `block_slopes` keeps the player off the steep ground of some zones.

use editor_edit::commands::LandEdit;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::take_zones;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("block_slopes", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    degrees: f64,
    #[serde(default)]
    free_the_rest: bool,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let zones = take_zones(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(LandEdit::BlockSlopes { zones, degrees: keys.degrees, frees_the_rest: keys.free_the_rest }.into())
}
