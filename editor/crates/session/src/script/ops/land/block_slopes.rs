//! The op `block_slopes`.

use editor_edit::commands::LandEdit;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::{ZoneKeys, take_zones};
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new(
    "block_slopes",
    "Keeps the player off the steep ground of some zones.",
    &[schema_of::<ZoneKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The steepest slope that is not blocked.
    #[schemars(range(min = 0, max = 90))]
    degrees: f64,
    /// Whether gentler ground is freed.
    #[serde(default)]
    free_the_rest: bool,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let zones = take_zones(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(LandEdit::BlockSlopes { zones, degrees: keys.degrees, frees_the_rest: keys.free_the_rest }.into())
}
