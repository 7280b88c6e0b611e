//! `start_location` starts a location at a zone, or renames the one that starts there.

use editor_edit::commands::ZoneEdit;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::zone_id;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("start_location", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    zone: u32,
    name: String,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let zone = zone_id(context.level, keys.zone)?;
    Ok(ZoneEdit::StartLocation(zone, keys.name).into())
}
