//! The op `set_type`.

use editor_edit::commands::{TypeEdit, with_keys};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::{ObjectType, PropertySpec, keys};
use engine_map::{Declaration, MeshKind, Name};
use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde_json::Value;

use super::editable::editable_type;
use crate::schema::changes_to;
use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::{JsonObject, Line};
use crate::script::op::{Batching, Context, Op, Outcome};
use crate::script::queue::AddQueue;
use crate::script::warning::Warning;

pub const OP: Op = Op {
    batching: Batching::AfterQueueIf(depends_on_queue),
    ..Op::new("set_type", "Sets keys of a type, or of a new one. A `null` removes a key.", &[schema_of::<Keys>], run)
};

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The name of the type.
    #[serde(rename = "type")]
    type_name: String,
    /// The keys of its table in `project.toml`.
    #[schemars(extend("allOf" = [keys_schema()]))]
    keys: JsonObject,
}

fn keys_schema() -> Schema {
    changes_to(keys::of_type(), &["code"])
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let Keys { type_name, keys } = line.read()?;
    if keys.contains_key("code") {
        return Err(OpError::refused(CodeIsFixed));
    }
    let level = context.level;
    let old = editable_type(level, &type_name)?.unwrap_or_else(|| {
        ObjectType::new(Declaration { kind: MeshKind::Static, name: Name::new(&type_name), path: String::new() })
    });
    let entries = keys.get("properties").and_then(Value::as_array).cloned().unwrap_or_default();
    let mut new = with_json_keys(&old, keys)?;
    let renamed = keep_former_names(&old.properties, &mut new.properties, &entries);
    context.warnings.extend(renamed.into_iter().map(Warning::other));
    if new.declaration.path != old.declaration.path
        && let Err(error) = level.assets.locate(&new.declaration.path)
    {
        context.warnings.push(Warning::other(error));
    }
    Ok(TypeEdit::Change { from: old.declaration, to: Box::new(new) }.into())
}

/// A type with some keys of its entry replaced, or removed by `null`.
pub(super) fn with_json_keys(old: &ObjectType, keys: JsonObject) -> Result<ObjectType, OpError> {
    with_keys(old, keys.into_iter().map(|(key, value)| (key, toml_value(value)))).map_err(OpError::refused)
}

/// Whether the line changes which type a name means, or edits the type of a queued object.
fn depends_on_queue(line: &Line, level: &Level, queue: &AddQueue) -> bool {
    let sets = |key: &str| line.get("keys").is_some_and(|keys| keys.get(key).is_some());
    let type_name = line.get("type").and_then(Value::as_str).unwrap_or_default();
    sets("name") || sets("former_names") || queue.has_type(level, &Name::new(type_name))
}

/// Carries former names over into a new list of properties, for each entry that does not give its own. An entry of the
/// same kind in the place of one that has gone is that one, renamed. Gives a warning for each of those.
fn keep_former_names(old: &[PropertySpec], new: &mut [PropertySpec], entries: &[Value]) -> Vec<AssumedRename> {
    let mut warnings = Vec::new();
    for (index, entry) in entries.iter().enumerate().take(new.len()) {
        if entry.get("former_names").is_some() {
            continue;
        }
        let name = new[index].name.clone();
        let is_gone = |was: &&PropertySpec| !new.iter().any(|spec| spec.answers_to(&was.name));
        let replaced = old.get(index).filter(is_gone).filter(|was| was.kind.word() == new[index].kind.word());
        let Some(was) = old.iter().find(|was| was.answers_to(&name)).or(replaced) else { continue };
        if !was.answers_to(&name) {
            warnings.push(AssumedRename { old: was.name.clone(), new: name.clone() });
        }
        let mut renamed = was.clone();
        renamed.rename(&name);
        new[index].former_names = renamed.former_names;
    }
    warnings
}

/// The same value in TOML, which has no `null`.
fn toml_value(json: Value) -> Option<toml_edit::Value> {
    Some(match json {
        Value::Null => return None,
        Value::Bool(flag) => flag.into(),
        Value::Number(number) => match number.as_i64() {
            Some(whole) => whole.into(),
            None => number.as_f64()?.into(),
        },
        Value::String(text) => text.into(),
        Value::Array(values) => values.into_iter().filter_map(toml_value).collect(),
        Value::Object(keys) => keys.into_iter().filter_map(|(key, value)| Some((key, toml_value(value)?))).collect(),
    })
}

#[derive(Debug, thiserror::Error)]
#[error("a type's code never changes")]
struct CodeIsFixed;

#[derive(Debug, thiserror::Error)]
#[error(
    "{old} was renamed to {new}, and its values carry over. If that is a new property, give it empty `former_names`"
)]
struct AssumedRename {
    old: String,
    new: String,
}
