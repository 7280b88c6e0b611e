//! The op `copy_ground`.

use editor_edit::commands::LandEdit;
use editor_edit::commands::land::{GroundCopy, Stamp, StampShape};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::zone_under;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op =
    Op::new("copy_ground", "Pastes a square of ground somewhere else, with its paint.", &[schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The middle of the square to copy, as X and Z in the world.
    from: [f64; 2],
    /// A zone that chooses the location of `from`.
    from_zone: Option<u32>,
    /// The middle of the copy, as X and Z in the world.
    at: [f64; 2],
    /// A zone that chooses the location of `at`.
    zone: Option<u32>,
    /// Half the width of the square that is copied.
    #[schemars(range(min = 0.01))]
    radius: f64,
    /// The width of the copy, as a factor.
    #[schemars(extend("exclusiveMinimum" = 0))]
    scale: Option<f64>,
    /// Turns it, in degrees clockwise from above.
    #[serde(default)]
    turn: f64,
    /// The share of the radius over which it fades.
    #[schemars(range(min = 0, max = 1), extend("default" = Stamp::USUAL_FALLOFF))]
    falloff: Option<f64>,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let level = context.level;
    let source = zone_under(level, keys.from_zone, keys.from.into())?;
    let copy = GroundCopy::take(level, source, keys.from.into(), keys.radius).map_err(OpError::refused)?;
    let stamp = Stamp {
        zone: zone_under(level, keys.zone, keys.at.into())?,
        at: keys.at.into(),
        radius: keys.radius * keys.scale.unwrap_or(1.0),
        turn: keys.turn,
        falloff: keys.falloff.unwrap_or(Stamp::USUAL_FALLOFF),
        shape: StampShape::Copy(copy),
    };
    Ok(LandEdit::Stamp(Box::new(stamp)).into())
}
