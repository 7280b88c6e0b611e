//! The op `move_to_location`.

use editor_edit::commands::ZoneEdit;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::zone_id;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op =
    Op::new("move_to_location", "Moves a zone to another zone's location, or to a new one.", &[schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("oneOf" = [{ "required": ["with"] }, { "required": ["name"] }]))]
struct Keys {
    /// The number of the zone.
    zone: u32,
    /// A zone of the location to join.
    with: Option<u32>,
    /// The name of a new location.
    name: Option<String>,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let level = context.level;
    match (keys.with, keys.name) {
        (Some(with), None) => Ok(ZoneEdit::Join(vec![zone_id(level, keys.zone)?], zone_id(level, with)?).into()),
        (None, Some(name)) => Ok(ZoneEdit::Secede(zone_id(level, keys.zone)?, name).into()),
        _ => Err(OpError::refused(NoDestination)),
    }
}

#[derive(Debug, thiserror::Error)]
#[error("move_to_location needs either `with`, a zone there, or the `name` of a new one")]
struct NoDestination;
