//! The op `add_types`.

use std::path::PathBuf;

use editor_exchange::import::{Choices, Importer, Kit, Proposal};
use engine_map::project::keys;
use schemars::{JsonSchema, Schema};
use serde::Deserialize;

use super::set_type::with_json_keys;
use crate::schema::changes_to;
use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::{JsonObject, Line};
use crate::script::op::{Batching, Context, Op, Outcome};
use crate::script::warning::Warning;

pub const OP: Op = Op {
    batching: Batching::AfterQueueIf(|_, _, queue| queue.has_unlisted_types()),
    keeps_importer: |_| true,
    ..Op::new(
        "add_types",
        "Adds model files, or folders or zips of them, as types, and updates those that it added before.",
        &[schema_of::<Keys>],
        run,
    )
};

/// The keys that each type has a value of its own for.
const OWN_KEYS: [&str; 7] = ["name", "former_names", "code", "model", "former_models", "node", "source"];

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// Models, folders or zips. Their paths count from the script's folder.
    files: Vec<PathBuf>,
    /// Whether each top-level node becomes a type. A file that was split before is split again.
    split: Option<bool>,
    /// Whether a model updates the type that has its name, wherever that one came from.
    #[serde(default)]
    update: bool,
    /// Keys of `project.toml` to set for every type.
    #[serde(default)]
    #[schemars(extend("allOf" = [keys_schema()]))]
    keys: JsonObject,
    /// Whether to copy even the files that a model names and that may be private.
    #[serde(default)]
    copy_all: bool,
}

fn keys_schema() -> Schema {
    changes_to(keys::of_type(), &OWN_KEYS)
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let level = context.level;
    let files: Vec<_> = keys.files.iter().map(|file| context.files.folder.join(file)).collect();
    let importer = match context.importer {
        Some(importer) => importer,
        None => context.importer.insert(Importer::new(level).map_err(OpError::Exchange)?),
    };
    if let Some(key) = OWN_KEYS.into_iter().find(|key| keys.keys.contains_key(*key)) {
        return Err(OpError::refused(NotForAll(key)));
    }
    let kit = Kit::survey(level.assets.root(), &files).map_err(OpError::refused)?;
    if !kit.failures.is_empty() {
        return Err(OpError::refused(Failures(kit.failures)));
    }
    let split = keys.split.into_iter().flat_map(|split| (0..kit.models.len()).map(move |model| (model, split)));
    let mut proposals =
        importer.propose(level, &kit, &Choices { split: split.collect(), updates_namesakes: keys.update });
    if !keys.keys.is_empty() {
        for Proposal { object_type, .. } in &mut proposals {
            // A type must have a model to be read, and a new one has no path yet.
            let path = std::mem::replace(&mut object_type.declaration.path, "?".to_owned());
            *object_type = with_json_keys(object_type, keys.keys.clone())?;
            object_type.declaration.path = path;
        }
    }
    let imported = importer.import(level, &kit, &proposals).map_err(OpError::refused)?;
    if !imported.failures.is_empty() {
        return Err(OpError::refused(Failures(imported.failures)));
    }
    let edit = imported.edit();
    if !imported.updated.is_empty() {
        let names = imported.updated.iter().map(|listed| format!("`{}`", listed.declaration.name)).collect();
        context.warnings.push(Warning::other(Updated(names)));
    }
    for withheld in imported.withheld {
        if keys.copy_all {
            withheld.copy(level).map_err(OpError::Exchange)?;
        } else {
            context.warnings.push(Warning::other(LeftOut::Withheld(withheld.warning())));
        }
    }
    context.warnings.extend(kit.skipped.into_iter().map(|fault| Warning::other(LeftOut::Skipped(fault))));
    context.warnings.extend(imported.warnings.into_iter().map(Warning::other));
    Ok(edit.into())
}

#[derive(Debug, thiserror::Error)]
#[error("`{0}` cannot be set for all types at once: use `set_type` afterwards")]
struct NotForAll(&'static str);

/// The names of the types that an import has changed.
#[derive(Debug, thiserror::Error)]
#[error("updated, and not added: {}", .0.join(", "))]
struct Updated(Vec<String>);

/// Why each of some files gave no model.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.join("; "))]
struct Failures(Vec<String>);

/// A warning about a file that was not brought into the project.
#[derive(Debug, thiserror::Error)]
enum LeftOut {
    #[error("{0}. To copy them too, add `\"copy_all\": true`")]
    Withheld(String),
    #[error("not added: {0}")]
    Skipped(String),
}
