//! The op `export_2008`.

use std::path::PathBuf;

use editor_exchange::export::Export;
use schemars::JsonSchema;
use serde::Deserialize;

use super::prepare::prepare;
use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("export_2008", "Writes the map in the format of 2008.", &[schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The map to write. Its path counts from the script's folder.
    file: PathBuf,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    prepare(context, &Export::OldFormat, &keys.file)
}
