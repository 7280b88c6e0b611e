//! `replace_text` replaces text that a zone has exactly once.

use editor_edit::commands::Command;
use engine_level::prelude::*;
use engine_map::syntax::splice::Splice;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::zone_id;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("replace_text", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    zone: u32,
    old: String,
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
