//! `copy_ground` pastes a square of ground somewhere else, with its paint.

use editor_edit::commands::LandEdit;
use editor_edit::commands::land::{GroundCopy, Stamp, StampShape};
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::zone_under;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("copy_ground", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    from: [f64; 2],
    from_zone: Option<u32>,
    at: [f64; 2],
    zone: Option<u32>,
    /// Half the width of the square that is copied.
    radius: f64,
    scale: Option<f64>,
    #[serde(default)]
    turn: f64,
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
