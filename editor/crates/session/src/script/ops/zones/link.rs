//! The op `link`.

use editor_edit::commands::ZoneEdit;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::{SideName, zone_id};
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("link", "Links two zones both ways.", &[schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The number of the zone.
    zone: u32,
    /// The side of that zone.
    side: SideName,
    /// The number of the zone beyond that side.
    to: u32,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let zone = zone_id(context.level, keys.zone)?;
    let to = zone_id(context.level, keys.to)?;
    Ok(ZoneEdit::Link { zone, side: keys.side.into(), to }.into())
}
