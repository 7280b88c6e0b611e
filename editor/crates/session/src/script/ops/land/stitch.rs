//! The op `stitch`.

use editor_edit::commands::LandEdit;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::{SideName, ZoneKeys, take_zone};
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new(
    "stitch",
    "Bends a zone to meet the one that is linked to a side.",
    &[schema_of::<ZoneKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The side at which the other zone is linked.
    side: SideName,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let zone = take_zone(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    let side = keys.side.into();
    let map = &context.level.map;
    let Some(neighbor) = map.zone(zone).and_then(|zone| map.neighbor(zone, side)) else {
        return Err(OpError::refused(NotLinked));
    };
    Ok(LandEdit::Stitch { zone, side, to: neighbor.id() }.into())
}

#[derive(Debug, thiserror::Error)]
#[error("that side is not linked to a zone")]
struct NotLinked;
