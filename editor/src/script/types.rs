//! The ops that edit the MapObjects types.

use std::path::PathBuf;

use engine_core::map::{Declaration, MeshKind, Name};
use engine_core::project::ObjectType;
use serde::Deserialize;
use serde_json::Value;

use super::{Json, Run, read};
use crate::edit::{TypeEdit, with_keys};
use crate::{import, palette};

pub const OPS: &[&str] = &["add_types", "set_type", "relink", "remove_type"];

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
enum Op {
    AddTypes {
        files: Vec<PathBuf>,
    },
    SetType {
        #[serde(rename = "type")]
        name: String,
        keys: Json,
    },
    Relink {
        #[serde(rename = "type")]
        name: String,
        model: String,
    },
    RemoveType {
        #[serde(rename = "type")]
        name: String,
    },
}

pub fn edit(run: &mut Run<'_>, json: Json) -> Result<TypeEdit, String> {
    let level = &run.level;
    let unknown = |name: &str| Declaration { kind: MeshKind::Static, name: Name::new(name), path: String::new() };
    Ok(match read(json)? {
        Op::AddTypes { files } => {
            let files: Vec<_> = files.iter().map(|file| run.files.folder.join(file)).collect();
            let imported = import::types(level, &files);
            if let Some(failure) = imported.failures.into_iter().next() {
                return Err(failure);
            }
            run.warnings.extend(imported.warnings);
            TypeEdit::Add(imported.types)
        }
        Op::SetType { keys, .. } if keys.contains_key("code") => return Err("a type's code never changes".to_owned()),
        Op::SetType { name, keys } => {
            let old =
                palette::editable(level, &name.as_str().into()).unwrap_or_else(|| ObjectType::new(unknown(&name)));
            let to = with_keys(&old, keys.into_iter().map(|(key, value)| (key, toml_value(value))))?;
            if to.declaration.path != old.declaration.path {
                run.warnings.extend(level.assets.locate(&to.declaration.path).err().map(|error| error.to_string()));
            }
            TypeEdit::Change { from: old.declaration, to: Box::new(to) }
        }
        Op::Relink { name, model } => {
            level.assets.locate(&model).map_err(|error| error.to_string())?;
            let from = palette::lost_model(level, &name.as_str().into());
            TypeEdit::Relink { from: from.ok_or_else(|| format!("there is no type `{name}`"))?, path: model }
        }
        Op::RemoveType { name } => TypeEdit::Remove(Name::new(&name)),
    })
}

fn toml_value(json: Value) -> Option<toml_edit::Value> {
    Some(match json {
        Value::Null => return None,
        Value::Bool(flag) => flag.into(),
        Value::Number(number) => number.as_i64().map_or(number.as_f64()?.into(), Into::into),
        Value::String(text) => text.into(),
        Value::Array(values) => values.into_iter().filter_map(toml_value).collect(),
        Value::Object(keys) => keys.into_iter().filter_map(|(key, value)| Some((key, toml_value(value)?))).collect(),
    })
}
