//! The step that every export op ends with.

use std::path::Path;

use editor_exchange::export::Export;

use crate::script::error::OpError;
use crate::script::op::{Context, Outcome};
use crate::script::warning::Warning;

#[derive(Debug, thiserror::Error)]
#[error("not carried over: {0}")]
struct Loss(String);

/// Makes an export in memory, and warns of what its format cannot hold.
pub fn prepare(context: &mut Context<'_>, export: &Export, file: &Path) -> Result<Outcome, OpError> {
    let path = context.files.folder.join(file);
    let exported = export.prepare(context.level, context.files.map, &path).map_err(OpError::Exchange)?;
    context.warnings.extend(exported.losses.iter().map(|loss| Warning::other(Loss(loss.to_string()))));
    Ok(Outcome::Export(exported))
}
