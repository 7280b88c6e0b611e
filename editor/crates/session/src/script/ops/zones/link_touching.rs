//! `link_touching` links free sides that face each other, of one zone or of all.

use editor_edit::commands::ZoneEdit;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::zone_id;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("link_touching", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    zone: Option<u32>,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let zone = keys.zone.map(|number| zone_id(context.level, number)).transpose()?;
    Ok(ZoneEdit::LinkTouching(zone).into())
}
