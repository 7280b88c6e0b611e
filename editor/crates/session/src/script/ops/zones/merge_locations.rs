//! The op `merge_locations`.

use editor_edit::commands::ZoneEdit;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::zone_id;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op =
    Op::new("merge_locations", "Moves a zone's whole location into that of another zone.", &[schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// A zone of the location that moves.
    zone: u32,
    /// A zone of the location to join.
    with: u32,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let zone = zone_id(context.level, keys.zone)?;
    let with = zone_id(context.level, keys.with)?;
    Ok(ZoneEdit::merge(&context.level.map, zone, with).into())
}
