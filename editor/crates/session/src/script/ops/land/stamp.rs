//! `stamp` adds the shape of a heightmap to a square of ground.

use std::path::PathBuf;

use editor_edit::commands::LandEdit;
use editor_edit::commands::land::{Stamp, StampShape};
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::zone_under;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::read_shape;

pub const OP: Op = Op::new("stamp", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    file: PathBuf,
    at: [f64; 2],
    zone: Option<u32>,
    /// Half the width of the square.
    radius: f64,
    /// What the lightest pixel adds.
    height: f64,
    #[serde(default)]
    turn: f64,
    falloff: Option<f64>,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let stamp = Stamp {
        zone: zone_under(context.level, keys.zone, keys.at.into())?,
        at: keys.at.into(),
        radius: keys.radius,
        turn: keys.turn,
        falloff: keys.falloff.unwrap_or(Stamp::USUAL_FALLOFF),
        shape: StampShape::Heightmap { image: read_shape(context, &keys.file)?, height: keys.height },
    };
    Ok(LandEdit::Stamp(Box::new(stamp)).into())
}
