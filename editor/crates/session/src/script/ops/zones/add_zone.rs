//! `add_zone` adds a zone beside another, and links the two.

use editor_edit::commands::ZoneEdit;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::{SideName, zone_id};
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("add_zone", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    beside: u32,
    side: SideName,
    #[serde(default)]
    backdrop: bool,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let beside = zone_id(context.level, keys.beside)?;
    Ok(ZoneEdit::Add { beside, side: keys.side.into(), is_backdrop: keys.backdrop }.into())
}
