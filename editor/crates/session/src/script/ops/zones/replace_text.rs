//! The op `replace_text`.

use editor_edit::commands::Command;
use engine_level::prelude::*;
use engine_map::syntax::splice::Splice;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::zone_id;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("replace_text", "Replaces text that a zone has exactly once.", &[schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The number of the zone.
    zone: u32,
    /// The text to replace.
    old: String,
    /// The text to put in its place.
    new: String,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let zone = zone_id(context.level, keys.zone)?;
    let text: String = context.level.map.pages_of(Some(zone)).iter().map(|page| page.text()).collect();
    let mut matches = text.match_indices(&keys.old);
    let (Some((start, _)), None) = (matches.next(), matches.next()) else {
        return Err(OpError::refused(NotExactlyOnce { zone: keys.zone }));
    };
    let splice = Splice { span: start..start + keys.old.len(), text: keys.new };
    Ok(Command::Text(Some(zone), vec![splice]).into())
}

#[derive(Debug, thiserror::Error)]
#[error("`old` must occur exactly once in the text of zone {zone}")]
struct NotExactlyOnce {
    zone: u32,
}
