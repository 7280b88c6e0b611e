//! `unlink` unlinks one side of a zone both ways, or else all of its sides.

use editor_edit::commands::ZoneEdit;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::{SideName, zone_id};
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("unlink", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    zone: u32,
    side: Option<SideName>,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let zone = zone_id(context.level, keys.zone)?;
    Ok(ZoneEdit::Unlink(zone, keys.side.map(Into::into)).into())
}
