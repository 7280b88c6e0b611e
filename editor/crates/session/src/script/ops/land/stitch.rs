//! `stitch` bends a zone to meet the one that is linked to a side.

use editor_edit::commands::LandEdit;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::{SideName, only_zone, take_zones};
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("stitch", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    side: SideName,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let zones = take_zones(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    let zone = only_zone(&zones)?;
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
