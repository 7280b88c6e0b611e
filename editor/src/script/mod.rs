//! Edit scripts: one JSON object a line, turned into the commands that the editor's own tools issue.

mod land;
mod objects;
mod remarks;
mod scatter;
mod types;
mod zones;

use std::path::Path;

use engine_core::Level;
use engine_core::map::{Map, ObjectId, Zone};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::counted;
use crate::edit::{Command, History};
use crate::export::Exported;

type Json = serde_json::Map<String, Value>;
/// What the last duplicate left for a repeat to carry on from.
type Pairs = Vec<(ObjectId, ObjectId)>;

/// Something to say about one line of a script.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}: {message}")]
pub struct Remark {
    pub line: usize,
    pub message: String,
}

/// What the file names in a script count from, and the map's own file, which nothing may overwrite.
#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub folder: &'a Path,
    pub map: Option<&'a Path>,
}

/// What a script leaves beside its edits.
pub struct Done {
    pub warnings: Vec<Remark>,
    /// Not yet written, since a later line may fail.
    pub exports: Vec<Exported>,
}

struct Run<'a> {
    files: Files<'a>,
    exports: Vec<Exported>,
    level: Level,
    history: History<Pairs>,
    pairs: Pairs,
    /// Of the line that is running.
    warnings: Vec<String>,
}

pub fn ops() -> impl Iterator<Item = &'static str> {
    let of_land = [land::STROKES, land::OPS, scatter::OPS, land::EXPORTS];
    let all = [objects::NEW, objects::EXISTING, zones::OPS].into_iter().chain(of_land).chain([types::OPS]);
    all.flatten().copied().chain(["undo", "redo"])
}

/// Runs all of a script and gives its warnings, or runs none of it.
pub fn run(level: &mut Level, script: &str) -> Result<Vec<Remark>, Remark> {
    let root = level.assets.root().to_owned();
    run_with(level, script, Files { folder: &root, map: None }).map(|done| done.warnings)
}

pub fn run_with(level: &mut Level, script: &str, files: Files<'_>) -> Result<Done, Remark> {
    let (history, pairs, warnings, exports) = Default::default();
    let mut run = Run { level: level.clone(), history, pairs, warnings, files, exports };
    let mut warnings = Vec::new();
    for (line, text) in (1..).zip(script.replace("\r\n", "\n").split(['\n', '\r'])) {
        let text = text.trim_matches(engine_core::syntax::lines::is_space);
        if !text.is_empty() && !text.starts_with("//") && !text.starts_with('#') {
            run.line(text).map_err(|message| Remark { line, message })?;
            warnings.extend(run.warnings.drain(..).map(|message| Remark { line, message }));
        }
    }
    *level = run.level;
    Ok(Done { warnings, exports: run.exports })
}

impl Run<'_> {
    fn line(&mut self, text: &str) -> Result<(), String> {
        let json: Json =
            serde_json::from_str(text).map_err(|it| it.to_string().replace("at line 1 column", "at column"))?;
        let op = json.get("op").and_then(Value::as_str).ok_or("the line needs an `op`")?.to_owned();
        self.warnings.extend(remarks::keys_without_effect(&op, &json));
        let command = match op.as_str() {
            "undo" | "redo" => return self.step(&op, &json),
            "fix" => self.fix(json)?,
            op if objects::NEW.contains(&op) => objects::new(self, json)?,
            op if objects::EXISTING.contains(&op) => objects::existing(&self.level.map, json)?,
            op if types::OPS.contains(&op) => Command::Types(types::edit(self, json)?),
            op if zones::OPS.contains(&op) => zones::command(&self.level, json)?,
            op if land::EXPORTS.contains(&op) => return land::export(self, json),
            op if land::STROKES.contains(&op) => land::stroke(&self.level, json)?,
            op if land::OPS.contains(&op) => Command::Land(land::edit(self, json)?),
            op if scatter::OPS.contains(&op) => scatter::command(&self.level, json)?,
            _ => {
                let known = ops().collect::<Vec<_>>().join(", ");
                return Err(format!("unknown op `{op}`: the ops are {known}"));
            }
        };
        let mut planned = command.plan(&self.level).map_err(|error| error.to_string())?;
        self.warnings.extend(planned.offers.drain(..).map(|offer| offer.warning).chain(planned.warnings.drain(..)));
        let after = if planned.pairs.is_empty() { self.pairs.clone() } else { planned.pairs.clone() };
        if let Some(pairs) = self.history.apply(&mut self.level, planned, [self.pairs.clone(), after]) {
            self.pairs = pairs;
        }
        Ok(())
    }

    fn fix(&mut self, json: Json) -> Result<Command, String> {
        let unchecked = remarks::zones_not_checked(&self.level, &json);
        let command = zones::command(&self.level, json);
        let command = command.map_err(|error| unchecked.iter().fold(error, |all, more| format!("{all}; {more}")))?;
        self.warnings.extend(unchecked);
        Ok(command)
    }

    fn step(&mut self, op: &str, json: &Json) -> Result<(), String> {
        if let Some(key) = json.keys().find(|key| *key != "op") {
            return Err(format!("unknown field `{key}`: {op} takes none"));
        }
        match if op == "undo" { self.history.undo(&mut self.level) } else { self.history.redo(&mut self.level) } {
            Some(pairs) => self.pairs = pairs,
            None => self.warnings.push(format!("there is nothing to {op}")),
        }
        Ok(())
    }
}

fn read<T: DeserializeOwned>(json: impl Into<Value>) -> Result<T, String> {
    serde_json::from_value(json.into()).map_err(|error| error.to_string())
}

/// Takes one key out of a line, so that the rest can be read as a whole.
fn take<T: DeserializeOwned>(json: &mut Json, key: &str) -> Result<Option<T>, String> {
    json.remove(key).map(read).transpose().map_err(|error| format!("`{key}`: {error}"))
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
