//! `add_types` adds model files, or folders of them, as types.

use std::path::PathBuf;

use editor_edit::commands::TypeEdit;
use editor_exchange::import::Importer;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Batching, Context, Op, Outcome};
use crate::script::warning::Warning;

pub const OP: Op = Op {
    batching: Batching::AfterQueueIf(|_, _, queue| queue.has_unlisted_types()),
    keeps_importer: |_| true,
    ..Op::new("add_types", run)
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    files: Vec<PathBuf>,
    /// Whether to copy even the files that a model names and that may be private.
    #[serde(default)]
    copy_all: bool,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let level = context.level;
    let files: Vec<_> = keys.files.iter().map(|file| context.files.folder.join(file)).collect();
    let importer = match context.importer {
        Some(importer) => importer,
        None => context.importer.insert(Importer::new(level).map_err(OpError::Exchange)?),
    };
    let imported = importer.import(level, &files);
    if !imported.failures.is_empty() {
        return Err(OpError::refused(Failures(imported.failures)));
    }
    for withheld in imported.withheld {
        if keys.copy_all {
            withheld.copy(level).map_err(OpError::Exchange)?;
        } else {
            context.warnings.push(Warning::other(LeftOut::Withheld(withheld.warning())));
        }
    }
    context.warnings.extend(imported.skipped.into_iter().map(|fault| Warning::other(LeftOut::Skipped(fault))));
    context.warnings.extend(imported.warnings.into_iter().map(Warning::other));
    Ok(TypeEdit::Add(imported.types).into())
}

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
