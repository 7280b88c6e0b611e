//! The op `fix`.

use editor_edit::check::{check, fix_all};
use editor_edit::commands::Command;
use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::UnknownGround;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::zone_id;
use crate::script::op::{Context, Op, Outcome};
use crate::script::warning::Warning;

pub const OP: Op = Op::new("fix", "Applies the first fix of each problem that has a code.", &[schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The problem's code, such as `floating`.
    code: String,
    /// The number of the one zone to fix. With none, all.
    zone: Option<u32>,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let unchecked = unchecked_zones(context.level, &line);
    match fix_command(context.level, line) {
        Ok(command) => {
            context.warnings.extend(unchecked.into_iter().map(Warning::other));
            Ok(command.into())
        }
        Err(cause) if unchecked.is_empty() => Err(cause),
        Err(cause) => Err(OpError::refused(Refusal::NotAllChecked { cause, unchecked })),
    }
}

fn fix_command(level: &Level, line: Line) -> Result<Command, OpError> {
    let keys: Keys = line.read()?;
    let only = keys.zone.map(|number| zone_id(level, number)).transpose()?;
    let problems = check(level, LoadMode::Wait);
    let chosen = problems
        .iter()
        .map(|located| &located.problem)
        .filter(|problem| problem.code == keys.code && (only.is_none() || problem.zone == only));
    fix_all(chosen, level).ok_or_else(|| OpError::refused(Refusal::NothingToFix { code: keys.code.clone() }))
}

/// The problems that are only looked for where the ground is known.
const CODES_THAT_NEED_GROUND: [&str; 8] = [
    "floating",
    "buried",
    "outside-zone",
    "seam",
    "blocked-border",
    "limtex-mismatch",
    "link-mismatch",
    "zone-overlap",
];

/// The zones in which the line's problem cannot be looked for, because their ground is unknown.
fn unchecked_zones(level: &Level, line: &Line) -> Vec<UncheckedZone> {
    if !line.get("code").and_then(Value::as_str).is_some_and(|code| CODES_THAT_NEED_GROUND.contains(&code)) {
        return Vec::new();
    }
    let only = line.get("zone").and_then(Value::as_u64);
    let mut unchecked = Vec::new();
    for zone in level.map.zones() {
        let is_chosen = only.is_none() || zone.number().map(u64::from) == only;
        if is_chosen && let Err(cause) = level.known_ground(zone) {
            unchecked.push(UncheckedZone { title: zone.title(), cause });
        }
    }
    unchecked
}

#[derive(Debug, thiserror::Error)]
#[error("{title} was not checked, because {cause}")]
struct UncheckedZone {
    title: String,
    cause: UnknownGround,
}

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("there is no `{code}` problem that has a fix")]
    NothingToFix { code: String },
    #[error("{cause}; {}", unchecked.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))]
    NotAllChecked { cause: OpError, unchecked: Vec<UncheckedZone> },
}
