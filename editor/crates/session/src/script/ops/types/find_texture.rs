//! The op `find_texture`.

use std::path::PathBuf;

use editor_exchange::import::textures;
use schemars::JsonSchema;
use serde::Deserialize;

use super::editable::editable_type;
use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new(
    "find_texture",
    "Points a type to an image that its model lacks, and tries that folder for what other models lack.",
    &[schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The name of the type.
    #[serde(rename = "type")]
    type_name: String,
    /// The image. Its path counts from the script's folder.
    file: PathBuf,
    /// Which of the missing textures the file is, if not the first.
    texture: Option<String>,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let Keys { type_name, file, texture } = line.read()?;
    let listed = editable_type(context.level, &type_name)?.ok_or(OpError::NoSuchType(type_name))?;
    let file = context.files.folder.join(file);
    let edit = textures::find(context.level, &listed.declaration.name, texture.as_deref(), &file);
    Ok(edit.map_err(OpError::refused)?.into())
}
