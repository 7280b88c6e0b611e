//! Edit scripts: one JSON object a line, turned into the commands that the editor's own tools issue.

use engine_core::Level;
use engine_core::map::{Change, Declaration, Map, MeshKind, Name, ObjectId, Zone};
use engine_core::syntax::number::{self, DecimalMark};
use serde::Deserialize;
use serde_json::Value;

use super::{Command, History, NewObject};
use crate::counted;

/// A `null` leaves that axis alone.
type Vector = [Option<f64>; 3];
type Properties = serde_json::Map<String, Value>;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
enum Op {
    Add {
        zone: u32,
        #[serde(rename = "type")]
        type_name: String,
        model: Option<String>,
        #[serde(default)]
        animated: bool,
        pos: Option<Vector>,
        rotate: Option<Vector>,
        scale: Option<Vector>,
        properties: Option<Properties>,
    },
    Set {
        zone: u32,
        index: usize,
        pos: Option<Vector>,
        rotate: Option<Vector>,
        scale: Option<Vector>,
        properties: Option<Properties>,
    },
    Translate {
        zone: u32,
        index: usize,
        by: [f64; 3],
    },
    Remove {
        zone: u32,
        index: usize,
    },
    Undo {},
    Redo {},
}

/// Something to say about one line of a script.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}: {message}")]
pub struct Remark {
    pub line: usize,
    pub message: String,
}

/// Runs all of a script and gives its warnings, or runs none of it.
pub fn run(level: &mut Level, script: &str) -> Result<Vec<Remark>, Remark> {
    let (mut edited, mut history, mut warnings) = (level.clone(), History::default(), Vec::new());
    for (line, text) in (1..).zip(script.replace("\r\n", "\n").split(['\n', '\r'])) {
        let text = text.trim_matches(engine_core::syntax::lines::is_space);
        if !text.is_empty() && !text.starts_with("//") && !text.starts_with('#') {
            let messages = run_line(&mut edited, &mut history, text).map_err(|message| Remark { line, message })?;
            warnings.extend(messages.into_iter().map(|message| Remark { line, message }));
        }
    }
    *level = edited;
    Ok(warnings)
}

fn run_line(level: &mut Level, history: &mut History<()>, text: &str) -> Result<Vec<String>, String> {
    let op = serde_json::from_str(text).map_err(|error| error.to_string().replace("at line 1 column", "at column"))?;
    let nothing_to =
        |verb, stepped: Option<_>| Vec::from_iter(stepped.is_none().then(|| format!("there is nothing to {verb}")));
    let map = &mut level.map;
    let command = match op {
        Op::Undo {} => return Ok(nothing_to("undo", history.undo(map))),
        Op::Redo {} => return Ok(nothing_to("redo", history.redo(map))),
        Op::Add { zone, type_name, model, animated, pos, rotate, scale, properties } => {
            let (type_name, kind) =
                (Name::new(&type_name), if animated { MeshKind::Animated } else { MeshKind::Static });
            Command::Add(Box::new(NewObject {
                zone: numbered(map, zone)?.id(),
                values: change([pos, rotate, scale], properties)?,
                model: model.map(|path| Declaration { kind, name: type_name.clone(), path }),
                type_name,
            }))
        }
        Op::Set { zone, index, pos, rotate, scale, properties } => {
            Command::Set(vec![(listed(map, zone, index)?, change([pos, rotate, scale], properties)?)])
        }
        Op::Translate { zone, index, by } => {
            Command::Translate { targets: vec![listed(map, zone, index)?], by: by.into() }
        }
        Op::Remove { zone, index } => Command::Remove(vec![listed(map, zone, index)?]),
    };
    let planned = command.plan(level).map_err(|error| error.to_string())?;
    history.apply(&mut level.map, planned.label, planned.patch, [(), ()]);
    Ok(planned.warnings)
}

fn numbered(map: &Map, number: u32) -> Result<&Zone, String> {
    map.zone_numbered(number).map(|zone| &**zone).ok_or_else(|| format!("there is no zone {number}"))
}

fn listed(map: &Map, number: u32, index: usize) -> Result<ObjectId, String> {
    let zone = numbered(map, number)?;
    let beyond =
        || format!("zone {number} has no index {index}: it lists {}, from 0", counted(zone.object_count(), "object"));
    zone.object(index).map(|object| object.id()).ok_or_else(beyond)
}

fn change(vectors: [Option<Vector>; 3], properties: Option<Properties>) -> Result<Change, String> {
    let [pos, rotate, scale] = vectors.map(Option::unwrap_or_default);
    let property = |(name, value): (String, Value)| {
        let text = |value: Value| match value {
            Value::String(text) => Ok(text),
            Value::Bool(flag) => Ok(flag.to_string()),
            Value::Number(it) => Ok(it
                .as_f64()
                .filter(|_| it.is_f64())
                .map_or(it.to_string(), |it| number::write(it, DecimalMark::Point))),
            _ => Err(format!("the values of `{name}` must be strings or numbers")),
        };
        let values = match value {
            Value::Null => None,
            Value::Array(values) => Some(values.into_iter().map(text).collect::<Result<_, _>>()?),
            single => Some(vec![text(single)?]),
        };
        Ok((name, values))
    };
    let properties = properties.into_iter().flatten().map(property).collect::<Result<_, String>>()?;
    Ok(Change { pos, rotate, scale, properties })
}
