//! Finds the type that a line is to edit.

use editor_edit::palette;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Name;
use engine_map::project::ObjectType;

use crate::script::error::OpError;

#[derive(Debug, thiserror::Error)]
#[error("`{name}` is a former name of `{current}`: edit that type, or remove `{name}` from its `former_names`")]
struct FormerName {
    name: String,
    current: Name,
}

/// The type with a name, if there is one. A former name is refused, since the script may well mean a new type by it.
pub fn editable_type(level: &Level, name: &str) -> Result<Option<ObjectType>, OpError> {
    if let Some(listed) = level.project.renamed(&Name::new(name)) {
        return Err(OpError::refused(FormerName { name: name.to_owned(), current: listed.declaration.name.clone() }));
    }
    Ok(palette::editable(level, &Name::new(name)))
}
