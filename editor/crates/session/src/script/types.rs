//! The ops that edit the MapObjects types.

use std::path::PathBuf;

use editor_edit::commands::{TypeEdit, with_keys};
use editor_edit::palette;
use editor_exchange::import::Importer;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::{ObjectType, PropertySpec};
use engine_map::syntax::name::same_word;
use engine_map::{Declaration, MeshKind, Name};
use serde::Deserialize;
use serde_json::Value;

use super::{Json, Run, read};

pub const OPS: &[&str] = &["add_types", "set_type", "rename_property", "relink", "remove_type"];

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
enum Op {
    AddTypes {
        files: Vec<PathBuf>,
        #[serde(default)]
        copy_all: bool,
    },
    SetType {
        #[serde(rename = "type")]
        name: String,
        keys: Json,
    },
    RenameProperty {
        #[serde(rename = "type")]
        type_name: String,
        property: String,
        name: String,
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
        Op::AddTypes { files, copy_all } => {
            let files: Vec<_> = files.iter().map(|file| run.files.folder.join(file)).collect();
            let importer = run.importer.take().map_or_else(|| Importer::new(level), Ok);
            let imported = run.importer.insert(importer.map_err(|error| format!("{error:#}"))?).import(level, &files);
            if !imported.failures.is_empty() {
                return Err(imported.failures.join("; "));
            }
            for withheld in imported.withheld {
                if copy_all {
                    withheld.copy(level).map_err(|error| format!("{error:#}"))?;
                } else {
                    run.warnings.push(format!("{}. To copy them too, add `\"copy_all\": true`", withheld.warning()));
                }
            }
            run.warnings.extend(imported.skipped.iter().map(|fault| format!("not added: {fault}")));
            run.warnings.extend(imported.warnings);
            TypeEdit::Add(imported.types)
        }
        Op::SetType { keys, .. } if keys.contains_key("code") => return Err("a type's code never changes".to_owned()),
        Op::SetType { name, keys } => {
            let old = editable(level, &name)?.unwrap_or_else(|| ObjectType::new(unknown(&name)));
            let entries = keys.get("properties").and_then(Value::as_array).cloned().unwrap_or_default();
            let mut to = with_keys(&old, keys.into_iter().map(|(key, value)| (key, toml_value(value))))?;
            run.warnings.extend(keep_former_names(&old.properties, &mut to.properties, &entries));
            if to.declaration.path != old.declaration.path {
                run.warnings.extend(level.assets.locate(&to.declaration.path).err().map(|error| error.to_string()));
            }
            TypeEdit::Change { from: old.declaration, to: Box::new(to) }
        }
        Op::RenameProperty { type_name, property, name } => {
            let mut to = editable(level, &type_name)?.ok_or_else(|| format!("there is no type `{type_name}`"))?;
            let spec = to.properties.iter_mut().find(|spec| same_word(&spec.name, &property));
            spec.ok_or_else(|| format!("`{type_name}` lists no property `{property}`"))?.rename(&name);
            TypeEdit::Change { from: to.declaration.clone(), to: Box::new(to) }
        }
        Op::Relink { name, model } => {
            level.assets.locate(&model).map_err(|error| error.to_string())?;
            let from = palette::lost_model(level, &name.as_str().into());
            TypeEdit::Relink { from: from.ok_or_else(|| format!("there is no type `{name}`"))?, path: model }
        }
        Op::RemoveType { name } => TypeEdit::Remove(Name::new(&name)),
    })
}

/// Refuses a former name, since the script may well mean a new type by it.
fn editable(level: &Level, name: &str) -> Result<Option<ObjectType>, String> {
    match level.project.renamed(&Name::new(name)).map(|listed| &listed.declaration.name) {
        Some(current) => Err(format!(
            "`{name}` is a former name of `{current}`: edit that type, or remove `{name}` from its `former_names`"
        )),
        None => Ok(palette::editable(level, &Name::new(name))),
    }
}

/// Carries former names over into a new list of properties, for each entry that does not give its own. An entry of the
/// same kind in the place of one that has gone is that one, renamed. Gives a warning for each of those.
fn keep_former_names(old: &[PropertySpec], new: &mut [PropertySpec], entries: &[Value]) -> Vec<String> {
    let mut warnings = Vec::new();
    for place in (0..entries.len().min(new.len())).filter(|place| entries[*place].get("former_names").is_none()) {
        let name = new[place].name.clone();
        let is_gone = |was: &&PropertySpec| !new.iter().any(|spec| spec.answers_to(&was.name));
        let replaced = old.get(place).filter(is_gone).filter(|was| was.kind.word() == new[place].kind.word());
        let Some(was) = old.iter().find(|was| was.answers_to(&name)).or(replaced) else { continue };
        if !was.answers_to(&name) {
            warnings.push(format!(
                "{} was renamed to {name}, and its values carry over. If that is a new property, give it empty `former_names`",
                was.name
            ));
        }
        let mut renamed = was.clone();
        renamed.rename(&name);
        new[place].former_names = renamed.former_names;
    }
    warnings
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
