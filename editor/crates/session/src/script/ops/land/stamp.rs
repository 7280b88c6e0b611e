//! The op `stamp`.

use std::path::PathBuf;

use editor_edit::commands::LandEdit;
use editor_edit::commands::land::{Stamp, StampShape};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::zone_under;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::read_shape;

pub const OP: Op = Op::new("stamp", "Adds the shape of a heightmap to a square of ground.", &[schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The heightmap. Its path counts from the script's folder.
    file: PathBuf,
    /// The middle of the square, as X and Z in the world.
    at: [f64; 2],
    /// A zone that chooses among locations which lie in the same place.
    zone: Option<u32>,
    /// Half the width of the square.
    #[schemars(range(min = 0.01))]
    radius: f64,
    /// What the lightest pixel adds.
    height: f64,
    /// Turns it, in degrees clockwise from above.
    #[serde(default)]
    turn: f64,
    /// The share of the radius over which it fades.
    #[schemars(range(min = 0, max = 1), extend("default" = Stamp::USUAL_FALLOFF))]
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
