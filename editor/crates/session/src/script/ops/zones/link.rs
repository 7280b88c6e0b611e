//! `link` links two zones both ways.

use editor_edit::commands::ZoneEdit;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::{SideName, zone_id};
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("link", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    zone: u32,
    side: SideName,
    to: u32,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let zone = zone_id(context.level, keys.zone)?;
    let to = zone_id(context.level, keys.to)?;
    Ok(ZoneEdit::Link { zone, side: keys.side.into(), to }.into())
}
