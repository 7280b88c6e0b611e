//! The ops that act on zones, links, locations and problems.

use editor_edit::check::{check, fix_all};
use editor_edit::commands::{Command, ZoneEdit};
use engine_assets::LoadMode;
use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::splice::Splice;
use serde::Deserialize;

use super::{Json, numbered, read};

pub const OPS: &[&str] = &[
    "add_zone",
    "remove_zone",
    "move_zone",
    "duplicate_zone",
    "renumber_zone",
    "link",
    "unlink",
    "link_touching",
    "start_location",
    "move_to_location",
    "merge_locations",
    "replace_text",
    "fix",
];

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SideName {
    Left,
    Top,
    Right,
    Bottom,
}

impl From<SideName> for Side {
    fn from(name: SideName) -> Self {
        Self::ALL[name as usize]
    }
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
enum Op {
    AddZone {
        beside: u32,
        side: SideName,
        #[serde(default)]
        backdrop: bool,
    },
    RemoveZone {
        zone: u32,
    },
    MoveZone {
        zone: u32,
        by: [f64; 3],
    },
    DuplicateZone {
        zone: u32,
        by: [f64; 3],
    },
    RenumberZone {
        zone: u32,
        number: Option<u32>,
    },
    Link {
        zone: u32,
        side: SideName,
        to: u32,
    },
    Unlink {
        zone: u32,
        side: Option<SideName>,
    },
    LinkTouching {
        zone: Option<u32>,
    },
    StartLocation {
        zone: u32,
        name: String,
    },
    MoveToLocation {
        zone: u32,
        with: Option<u32>,
        name: Option<String>,
    },
    MergeLocations {
        zone: u32,
        with: u32,
    },
    ReplaceText {
        zone: u32,
        old: String,
        new: String,
    },
    Fix {
        code: String,
        zone: Option<u32>,
    },
}

pub fn command(level: &Level, json: Json) -> Result<Command, String> {
    let (map, id) = (&level.map, |number| numbered(&level.map, number).map(|zone| zone.id()));
    Ok(Command::Zones(match read(json)? {
        Op::AddZone { beside, side, backdrop } => {
            ZoneEdit::Add { beside: id(beside)?, side: side.into(), is_backdrop: backdrop }
        }
        Op::RemoveZone { zone } => ZoneEdit::Remove(id(zone)?),
        Op::MoveZone { zone, by } => ZoneEdit::Move(id(zone)?, by.into()),
        Op::DuplicateZone { zone, by } => ZoneEdit::Duplicate(id(zone)?, by.into()),
        Op::RenumberZone { zone, number } => ZoneEdit::Renumber(id(zone)?, number),
        Op::Link { zone, side, to } => ZoneEdit::Link { zone: id(zone)?, side: side.into(), to: id(to)? },
        Op::Unlink { zone, side } => ZoneEdit::Unlink(id(zone)?, side.map(Into::into)),
        Op::LinkTouching { zone } => ZoneEdit::LinkTouching(zone.map(id).transpose()?),
        Op::StartLocation { zone, name } => ZoneEdit::StartLocation(id(zone)?, name),
        Op::MoveToLocation { zone, with: Some(with), name: None } => ZoneEdit::Join(vec![id(zone)?], id(with)?),
        Op::MoveToLocation { zone, with: None, name: Some(name) } => ZoneEdit::Secede(id(zone)?, name),
        Op::MoveToLocation { .. } => {
            return Err("move_to_location needs either `with`, a zone there, or the `name` of a new one".to_owned());
        }
        Op::MergeLocations { zone, with } => ZoneEdit::merge(map, id(zone)?, id(with)?),
        Op::ReplaceText { zone, old, new } => {
            let text: String = map.pages_of(Some(id(zone)?)).iter().map(|page| page.text()).collect();
            let [(at, _)] = text.match_indices(&old).take(2).collect::<Vec<_>>()[..] else {
                return Err(format!("`old` must occur exactly once in the text of zone {zone}"));
            };
            return Ok(Command::Text(Some(id(zone)?), vec![Splice { span: at..at + old.len(), text: new }]));
        }
        Op::Fix { code, zone } => {
            let (only, problems) = (zone.map(id).transpose()?, check(level, LoadMode::Wait));
            let chosen = problems
                .iter()
                .map(|it| &it.problem)
                .filter(|it| it.code == code && only.is_none_or(|zone| it.zone == Some(zone)));
            return fix_all(chosen, level).ok_or_else(|| format!("there is no `{code}` problem that has a fix"));
        }
    }))
}
