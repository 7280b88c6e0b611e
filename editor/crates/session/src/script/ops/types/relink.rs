//! The op `relink`.

use editor_edit::commands::TypeEdit;
use editor_edit::palette;
use engine_level::prelude::*;
use engine_map::Name;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("relink", "Replaces a type's missing model, or else its first.", &[schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The name of the type.
    #[serde(rename = "type")]
    type_name: String,
    /// The path of the new model, from the root.
    model: String,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    context.level.assets.locate(&keys.model)?;
    let Some(from) = palette::lost_model(context.level, &Name::new(&keys.type_name)) else {
        return Err(OpError::NoSuchType(keys.type_name));
    };
    Ok(TypeEdit::Relink { from, path: keys.model }.into())
}
