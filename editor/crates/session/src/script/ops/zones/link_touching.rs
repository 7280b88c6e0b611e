//! The op `link_touching`.

use editor_edit::commands::ZoneEdit;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::zone_id;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new(
    "link_touching",
    "Links free sides that face each other, of one zone or of all.",
    &[schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The number of the one zone to link. With none, all.
    zone: Option<u32>,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let zone = keys.zone.map(|number| zone_id(context.level, number)).transpose()?;
    Ok(ZoneEdit::LinkTouching(zone).into())
}
