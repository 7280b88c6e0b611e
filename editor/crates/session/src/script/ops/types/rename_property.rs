//! The op `rename_property`.

use editor_edit::commands::TypeEdit;
use engine_level::prelude::*;
use engine_map::syntax::name::same_word;
use schemars::JsonSchema;
use serde::Deserialize;

use super::editable::editable_type;
use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("rename_property", "Renames one of a type's properties.", &[schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The name of the type.
    #[serde(rename = "type")]
    type_name: String,
    /// The name that the property has.
    property: String,
    /// Its new name.
    name: String,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let Keys { type_name, property, name } = line.read()?;
    let Some(mut edited) = editable_type(context.level, &type_name)? else {
        return Err(OpError::NoSuchType(type_name));
    };
    let Some(spec) = edited.properties.iter_mut().find(|spec| same_word(&spec.name, &property)) else {
        return Err(OpError::refused(NoSuchProperty { type_name, property }));
    };
    spec.rename(&name);
    Ok(TypeEdit::Change { from: edited.declaration.clone(), to: Box::new(edited) }.into())
}

#[derive(Debug, thiserror::Error)]
#[error("`{type_name}` lists no property `{property}`")]
struct NoSuchProperty {
    type_name: String,
    property: String,
}
