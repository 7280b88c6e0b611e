//! `export_2008` writes the map in the format of 2008.

use std::path::PathBuf;

use editor_exchange::export::Export;
use serde::Deserialize;

use super::prepare::prepare;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("export_2008", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    file: PathBuf,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    prepare(context, &Export::OldFormat, &keys.file)
}
