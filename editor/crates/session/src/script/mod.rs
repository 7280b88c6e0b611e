//! Edit scripts: one JSON object a line, turned into the commands that the editor's own tools issue.

mod land;
mod objects;
mod queue;
mod remarks;
mod scatter;
mod steps;
mod types;
mod unwritten_types;
mod zones;

use std::path::Path;

use editor_edit::commands::{Command, NewObject};
use editor_edit::wording::counted;
use editor_exchange::export::Exported;
use editor_exchange::import::Importer;
use engine_level::Level;
use engine_map::{Map, Name, ObjectId, Zone};
use serde::de::DeserializeOwned;
use serde_json::Value;

use queue::AddQueue;
use steps::Steps;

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
    steps: Steps,
    queue: AddQueue,
    /// Kept from one `add_types` to the next, since making it costs as much as the whole list of types.
    importer: Option<Importer>,
    /// Of the lines that have run.
    remarks: Vec<Remark>,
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
    let lines = parse(script);
    let depths = undo_depths(&lines);
    let (queue, importer, remarks, warnings, exports) = Default::default();
    let steps = Steps::new(level);
    let mut run = Run { level: level.clone(), steps, queue, importer, remarks, warnings, files, exports };
    let mut last_line = 0;
    for ((line, json), depth) in lines.into_iter().zip(depths) {
        run.steps.undo_depth = depth;
        if json.as_ref().is_ok_and(|json| run.depends_on_queue(json)) {
            run.flush()?;
        }
        match json.and_then(|json| run.line(json)) {
            Ok(Some(new)) => run.enqueue(line, new)?,
            Ok(None) => {}
            // A line that is still queued may be the first that is wrong.
            Err(message) => return run.flush().and(Err(Remark { line, message })),
        }
        run.remarks.extend(run.warnings.drain(..).map(|message| Remark { line, message }));
        last_line = line;
    }
    run.steps.undo_depth = 0;
    run.flush()?;
    run.steps.finish(&mut run.level).map_err(|error| Remark { line: last_line, message: error.to_string() })?;
    run.remarks.sort_by_key(|remark| remark.line);
    *level = run.level;
    Ok(Done { warnings: run.remarks, exports: run.exports })
}

/// Each line that is neither blank nor a comment, with its number.
fn parse(script: &str) -> Vec<(usize, Result<Json, String>)> {
    let script = script.replace("\r\n", "\n");
    let lines = script.split(['\n', '\r']).map(|text| text.trim_matches(engine_base::lines::is_space));
    let json = |text| serde_json::from_str(text).map_err(|it| it.to_string().replace("at line 1 column", "at column"));
    (1..)
        .zip(lines)
        .filter(|(_, text)| !text.is_empty() && !text.starts_with("//") && !text.starts_with('#'))
        .map(|(line, text)| (line, json(text)))
        .collect()
}

/// For each line, the most of the steps before it that it and the later lines could undo. An `add` always makes a step,
/// which uses up one undo. Any other line may change nothing.
fn undo_depths(lines: &[(usize, Result<Json, String>)]) -> Vec<usize> {
    let (mut depths, mut depth) = (vec![0; lines.len()], 0_usize);
    for (place, (_, json)) in lines.iter().enumerate().rev() {
        match json.as_ref().ok().and_then(op_of) {
            Some("undo") => depth += 1,
            Some("add") => depth = depth.saturating_sub(1),
            _ => {}
        }
        depths[place] = depth;
    }
    depths
}

fn op_of(json: &Json) -> Option<&str> {
    json.get("op")?.as_str()
}

impl Run<'_> {
    /// Whether a line could mean something else before the queued objects are in the map than after.
    fn depends_on_queue(&self, json: &Json) -> bool {
        let type_name = || Name::new(json.get("type").and_then(Value::as_str).unwrap_or_default());
        let has_key = |key: &str| json.get("keys").is_some_and(|keys| keys.get(key).is_some());
        match op_of(json) {
            _ if self.queue.is_closed() => true,
            Some("add") => false,
            // The steps must then be in the order of the lines.
            _ if self.steps.undo_depth > 0 => true,
            Some("add_types") => self.queue.has_unlisted_types(),
            Some("set_type") => {
                has_key("name") || has_key("former_names") || self.queue.has_type(&self.level, &type_name())
            }
            _ => true,
        }
    }

    fn enqueue(&mut self, line: usize, new: NewObject) -> Result<(), Remark> {
        if !self.queue.accepts(&self.level, &new) {
            self.flush()?;
        }
        self.warnings.extend(queue::unused_model(&self.level, &new));
        self.queue.push(&self.level, line, new);
        Ok(())
    }

    /// Adds the queued objects. Those that an undo could still reach get a step each.
    fn flush(&mut self) -> Result<(), Remark> {
        let mut together = self.queue.take();
        let mut alone = together.split_off(together.len().saturating_sub(self.steps.undo_depth));
        if together.len() > 1
            && let Ok(swap) = queue::plan(&self.level, &together)
        {
            self.steps.record(&mut self.level, swap, Vec::new(), Vec::new());
        } else {
            // After a refusal, this finds the line that caused it.
            alone.splice(0..0, together);
        }
        for (line, new) in alone {
            let outcome = self.steps.carry_out(&mut self.level, &Command::Add(Box::new(new)));
            let warnings = outcome.map_err(|error| Remark { line, message: error.to_string() })?;
            self.remarks.extend(warnings.into_iter().map(|message| Remark { line, message }));
        }
        Ok(())
    }

    /// Carries out a line, or else gives the object that it adds.
    fn line(&mut self, json: Json) -> Result<Option<NewObject>, String> {
        let op = op_of(&json).ok_or("the line needs an `op`")?.to_owned();
        if op != "add_types" && (op != "add" || json.contains_key("model")) {
            self.importer = None;
        }
        self.warnings.extend(remarks::keys_without_effect(&op, &json));
        let command = match op.as_str() {
            "undo" | "redo" => return self.step(&op, &json).map(|()| None),
            "fix" => self.fix(json)?,
            op if objects::NEW.contains(&op) => objects::new(self, json)?,
            op if objects::EXISTING.contains(&op) => objects::existing(&self.level.map, json)?,
            op if types::OPS.contains(&op) => Command::Types(types::edit(self, json)?),
            op if zones::OPS.contains(&op) => zones::command(&self.level, json)?,
            op if land::EXPORTS.contains(&op) => return land::export(self, json).map(|()| None),
            op if land::STROKES.contains(&op) => land::stroke(&self.level, json)?,
            op if land::OPS.contains(&op) => Command::Land(land::edit(self, json)?),
            op if scatter::OPS.contains(&op) => scatter::command(&self.level, json)?,
            _ => {
                let known = ops().collect::<Vec<_>>().join(", ");
                return Err(format!("unknown op `{op}`: the ops are {known}"));
            }
        };
        if let Command::Add(new) = command {
            return Ok(Some(*new));
        }
        self.warnings.extend(self.steps.carry_out(&mut self.level, &command).map_err(|error| error.to_string())?);
        Ok(None)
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
        if !(if op == "undo" { self.steps.undo(&mut self.level) } else { self.steps.redo(&mut self.level) }) {
            self.warnings.push(format!("there is nothing to {op}"));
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
