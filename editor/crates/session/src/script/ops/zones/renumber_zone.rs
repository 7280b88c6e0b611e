//! `renumber_zone` gives a zone another number, which by default is one past the highest.

use editor_edit::commands::ZoneEdit;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::zone_id;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("renumber_zone", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    zone: u32,
    number: Option<u32>,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let zone = zone_id(context.level, keys.zone)?;
    Ok(ZoneEdit::Renumber(zone, keys.number).into())
}
