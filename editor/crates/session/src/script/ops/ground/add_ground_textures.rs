//! The op `add_ground_textures`.

use std::path::PathBuf;

use editor_exchange::import::ground_textures;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::warning::Warning;

pub const OP: Op = Op::new(
    "add_ground_textures",
    "Makes ground textures of image files, or of folders of them.",
    &[schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// Images, or folders of them. Their paths count from the script's folder.
    files: Vec<PathBuf>,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let files: Vec<_> = keys.files.iter().map(|file| context.files.folder.join(file)).collect();
    let brought = ground_textures::bring(context.level, &files).map_err(OpError::refused)?;
    context.warnings.extend(brought.warnings.into_iter().map(Warning::other));
    Ok(brought.edit.into())
}
