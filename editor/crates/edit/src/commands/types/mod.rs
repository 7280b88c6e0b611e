//! Edits to the MapObjects types, and what they mean for the open map.
//!
//! Each edit has two shares: changes to the map's text, which go into the draft, and `EntryEdit`s to the project's list
//! of types, which `project_text` writes into `project.toml`. A type keeps its former names and models there, so that
//! maps which were not open at the time can catch up later.

mod change;
mod entry;
mod former_names;
mod ground;
mod project_keys;
mod project_text;

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::{EntryEdit, ObjectType, Project};
use engine_map::{Declaration, Draft, EditError, Name, ObjectId};

use super::edit::{Edit, Planner};
use crate::wording::counted;

pub use former_names::{Outdated, Renaming, update_names};
pub use ground::GroundEdit;
pub(super) use project_keys::number;
pub use project_keys::with_keys;
pub(super) use project_text::ProjectText;
pub use project_text::project_bytes;

/// An edit to the types of the project and of the map.
#[derive(Clone, Debug, PartialEq)]
pub enum TypeEdit {
    /// Lists new types. Each gets the next free code.
    Add(Vec<ObjectType>),
    /// Changes a type, listing it if only the map knew it. The map follows a new name or model, and the
    /// new name of any property that has its old one among its former names.
    Change { from: Declaration, to: Box<ObjectType> },
    /// Changes or lists several types at once, by their names. The map follows each new model.
    Update { label: String, types: Vec<ObjectType> },
    /// Gives a type another file wherever it has the file of `from`, or has none.
    Relink { from: Declaration, path: String },
    /// Takes a type off the project's list. Its objects stay.
    Remove(Name),
    /// Takes several off it at once.
    RemoveAll(Vec<Name>),
    /// Replaces the former names of types and properties throughout the map.
    UpdateNames,
    /// Gives the declarations that are like this one the model that their type has now.
    UpdateModel(Declaration),
    /// Removes the values that an object has under former names, where it has others under newer ones.
    DropFormerValues(ObjectId),
}

impl Edit for TypeEdit {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        // A prefab knows a type by its former names too, so renaming one overrides nothing.
        planner.follows_prefabs = true;
        let entries = self.plan_entries(&mut planner.draft, planner.level)?;
        planner.project = Self::write_entries(&planner.level.project, &entries)?;
        Ok(self.label())
    }
}

impl TypeEdit {
    fn label(&self) -> String {
        match self {
            Self::Add(types) if types.len() == 1 => format!("Add the type {}", types[0].declaration.name),
            Self::Add(types) => format!("Add {}", counted(types.len(), "type")),
            Self::Change { to, .. } => format!("Edit the type {}", to.declaration.name),
            Self::Update { label, .. } => label.clone(),
            Self::RemoveAll(names) => format!("Remove {}", counted(names.len(), "type")),
            Self::Relink { from, .. } => format!("Relink {}", from.name),
            Self::Remove(name) => format!("Remove the type {name}"),
            Self::UpdateNames => "Bring names up to date".to_owned(),
            Self::UpdateModel(from) => format!("Bring the model of {} up to date", from.name),
            Self::DropFormerValues(_) => "Remove a former property".to_owned(),
        }
    }

    /// The bytes of a project's file after some edits of its list, if they differ.
    pub fn write_entries(project: &Project, entries: &[EntryEdit]) -> Result<Option<Vec<u8>>, EditError> {
        if entries.is_empty() {
            return Ok(None);
        }
        let mut text = ProjectText::open(project)?;
        for entry in entries {
            text.edit(entry);
        }
        text.finish()
    }

    /// Drafts the map's share, and gives what changes in the project's list.
    pub fn plan_entries(&self, draft: &mut Draft<'_>, level: &Level) -> Result<Vec<EntryEdit>, EditError> {
        let project = &*level.project;
        match self {
            Self::Add(types) => entry::add(project, types),
            Self::Change { from, to } => {
                let Declaration { name, path, .. } = &to.declaration;
                if !path.is_empty() && level.map.uses_built_in(project, name) {
                    return Err(EditError::new(format!("`{name}` is a built-in type that this map uses")));
                }
                change::change_type(draft, level, from, to)
            }
            Self::Relink { from, path } => change::relink(draft, level, from, path),
            Self::Update { types, .. } => change::update_all(draft, level, types),
            Self::Remove(name) => entry::remove(project, std::slice::from_ref(name)),
            Self::RemoveAll(names) => entry::remove(project, names),
            Self::UpdateNames => {
                Renaming::all(project).apply(draft)?;
                Ok(Vec::new())
            }
            Self::UpdateModel(from) => {
                if let Some(listed) = project.object_type(&from.name) {
                    change::change_model(draft, std::slice::from_ref(&from.name), from, &listed.declaration)?;
                }
                Ok(Vec::new())
            }
            Self::DropFormerValues(id) => {
                draft.splice_objects(&level.map.objects([*id]), |object| {
                    let overridden = Renaming::all(project).overridden(object);
                    overridden.into_iter().flat_map(|outdated| outdated.splices).collect()
                })?;
                Ok(Vec::new())
            }
        }
    }
}
