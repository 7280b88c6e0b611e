//! The op `renumber_zone`.

use editor_edit::commands::ZoneEdit;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::zone_id;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new(
    "renumber_zone",
    "Gives a zone another number, which by default is one past the highest.",
    &[schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The number of the zone.
    zone: u32,
    /// Its new number. With none, one past the highest.
    number: Option<u32>,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let zone = zone_id(context.level, keys.zone)?;
    Ok(ZoneEdit::Renumber(zone, keys.number).into())
}
