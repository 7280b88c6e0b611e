//! Edits to the MapObjects types, and what they mean for the open map.

use engine_core::Level;
use engine_core::map::{Declaration, Draft, EditError, Name};
use engine_core::project::ObjectType;
use engine_core::syntax::name::same_path;

use super::project_text::ProjectText;
use crate::counted;

#[derive(Clone, Debug, PartialEq)]
pub enum TypeEdit {
    /// Each gets the next free code.
    Add(Vec<ObjectType>),
    /// Changes a type, listing it if only the map knew it. The map follows a new name or model.
    Change { from: Declaration, to: Box<ObjectType> },
    /// Gives a type another file wherever it has the file of `from`, or has none.
    Relink { from: Declaration, path: String },
    /// Takes a type off the project's list. Its objects stay.
    Remove(Name),
}

impl TypeEdit {
    pub(super) fn label(&self) -> String {
        match self {
            Self::Add(types) if types.len() == 1 => format!("Add the type {}", types[0].declaration.name),
            Self::Add(types) => format!("Add {}", counted(types.len(), "type")),
            Self::Change { to, .. } => format!("Edit the type {}", to.declaration.name),
            Self::Relink { from, .. } => format!("Relink {}", from.name),
            Self::Remove(name) => format!("Remove the type {name}"),
        }
    }

    /// Drafts the map's share, and gives the new bytes of `project.toml` if they change.
    pub(super) fn plan(&self, draft: &mut Draft<'_>, level: &Level) -> Result<Option<Vec<u8>>, EditError> {
        let text = || ProjectText::open(&level.project);
        match self {
            Self::Add(types) => {
                let mut text = text()?;
                types.iter().for_each(|new| text.set(None, new));
                text.finish()
            }
            Self::Change { from, to } => {
                let mut text = text()?;
                text.set(level.project.object_type(&from.name), to);
                let bytes = text.finish()?;
                follow(draft, level, from, &to.declaration)?;
                Ok(bytes)
            }
            Self::Relink { from, path } => {
                follow(draft, level, from, &Declaration { path: path.clone(), ..from.clone() })?;
                let is_lost = |own: &str| same_path(own, &from.path) || level.assets.locate(own).is_err();
                let listed = level.project.object_type(&from.name).filter(|it| is_lost(&it.declaration.path));
                let Some(old) = listed else { return Ok(None) };
                let (mut text, mut new) = (text()?, old.clone());
                new.declaration.path = path.clone();
                text.set(Some(old), &new);
                text.finish()
            }
            Self::Remove(name) => {
                let listed = level.project.object_type(name);
                let mut text = text()?;
                text.remove(listed.ok_or_else(|| EditError::new(format!("project.toml lists no type `{name}`")))?);
                text.finish()
            }
        }
    }
}

/// A location that gives the name a model of its own keeps that model.
fn follow(draft: &mut Draft<'_>, level: &Level, from: &Declaration, to: &Declaration) -> Result<(), EditError> {
    if from == to {
        return Ok(());
    }
    let (map, is_renamed) = (&level.map, from.name != to.name);
    if is_renamed && map.zones().iter().any(|zone| zone.declarations().iter().any(|it| it.name == to.name)) {
        return Err(EditError::new(format!("the map has a type `{}` already: use Replace to merge the two", to.name)));
    }
    draft.redeclare(|old| match old.name == from.name {
        true if same_path(&old.path, &from.path) => Some(Declaration {
            kind: if from.kind == to.kind { old.kind } else { to.kind },
            name: to.name.clone(),
            path: if from.path == to.path { old.path.clone() } else { to.path.clone() },
        }),
        true => Some(Declaration { name: to.name.clone(), ..old.clone() }),
        false => None,
    })?;
    draft.offer_model(to.clone());
    draft.ensure_declared(to.name.clone());
    let zones = map.zones().iter().filter(|zone| is_renamed && zone.used_types().any(|name| *name == from.name));
    let objects = zones.flat_map(|zone| zone.objects()).filter(|object| *object.type_name() == from.name);
    draft.replace_type(&objects.map(|object| object.id()).collect::<Vec<_>>(), &to.name)
}
