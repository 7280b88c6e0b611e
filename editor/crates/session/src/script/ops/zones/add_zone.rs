//! The op `add_zone`.

use editor_edit::commands::ZoneEdit;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::{SideName, zone_id};
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("add_zone", "Adds a zone beside another, and links the two.", &[schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The number of the zone that is there.
    beside: u32,
    /// The side of that zone at which the new one lies.
    side: SideName,
    /// Whether it is only scenery, with no link.
    #[serde(default)]
    backdrop: bool,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let beside = zone_id(context.level, keys.beside)?;
    Ok(ZoneEdit::Add { beside, side: keys.side.into(), is_backdrop: keys.backdrop }.into())
}
