//! Carries what one side did to a type over to the other side's use of it.
//!
//! Renaming a type, or giving it another model, rewrites the objects and declarations that the map has at the time.
//! The other side's new ones would keep the old name or model. So before the maps are matched, the same change is
//! made to all three. A side that changed the project from another map has left this one alone, and so does the merge.

use editor_edit::commands::edit_map;
use editor_edit::commands::update_names;
use engine_base::path_spelling::same_path;
use engine_level::prelude::*;
use engine_map::project::{FILE_NAME, ObjectType, Project};
use engine_map::syntax::name::same_word;
use engine_map::{Declaration, EditError, Map};

use super::conflict::MergeNote;
use super::resolver::ConflictResolver;
use super::sides::{BASE, OURS, THEIRS};
use crate::compare::Version;

/// The three versions, with each side's changes to types made in all of their maps.
pub fn apply_to_all(versions: [&Version; 3], merged_project: &[u8], resolver: &ConflictResolver<'_>) -> [Version; 3] {
    let mut updated = versions.map(Version::clone);
    if versions.iter().all(|version| version.project == merged_project) {
        return updated;
    }
    let read = |bytes: &[u8]| Project::from_bytes(FILE_NAME.into(), bytes.to_vec());
    let projects = versions.map(|version| read(&version.project));
    let merged = read(merged_project);
    for side in [OURS, THEIRS] {
        let own_changes = TypeChanges::between(&projects[BASE], &projects[side], &projects[side]);
        if own_changes.is_empty() || !own_changes.are_applied_in(&versions[side].map) {
            continue;
        }
        let changes = TypeChanges::between(&projects[BASE], &projects[side], &merged);
        if let Err(error) = updated.iter_mut().try_for_each(|version| changes.apply(&mut version.map)) {
            resolver.note(MergeNote::TypeChangeNotApplied(error));
        }
    }
    updated
}

/// A type's change from one model to another.
struct ModelChange {
    old: Declaration,
    new: Declaration,
}

/// What has happened to some types.
struct TypeChanges {
    /// A project whose only former names are those to replace. `None` if there are none.
    renames: Option<Project>,
    models: Vec<ModelChange>,
}

impl TypeChanges {
    /// The changes that lead to `goal`, for the types that differ between `old` and `new`.
    fn between(old: &Project, new: &Project, goal: &Project) -> Self {
        let mut types = Vec::new();
        let mut models = Vec::new();
        for listed in &goal.types {
            let mut renamed = listed.clone();
            renamed.former_names.clear();
            for property in &mut renamed.properties {
                property.former_names.clear();
            }
            if let (Some(before), Some(after)) = (counterpart(old, goal, listed), counterpart(new, goal, listed)) {
                add_former_names(&mut renamed, listed, before, after);
                let has_other_model = !same_path(&before.declaration.path, &after.declaration.path);
                if has_other_model && after.declaration.path == listed.declaration.path {
                    models.push(ModelChange { old: before.declaration.clone(), new: listed.declaration.clone() });
                }
            }
            types.push(renamed);
        }
        let renames = if types.iter().any(has_former_names) { Some(goal.with_types(types)) } else { None };
        Self { renames, models }
    }

    fn is_empty(&self) -> bool {
        self.renames.is_none() && self.models.is_empty()
    }

    /// Whether a map has all these changes already.
    fn are_applied_in(&self, map: &Map) -> bool {
        let mut changed = map.clone();
        self.apply(&mut changed).is_ok() && changed.has_same_bytes(map)
    }

    fn apply(&self, map: &mut Map) -> Result<(), EditError> {
        if let Some(project) = &self.renames {
            update_names(map, project)?;
        }
        let redeclared = |declared: &Declaration| {
            let applies =
                |change: &&ModelChange| change.new.name == declared.name && same_path(&change.old.path, &declared.path);
            let ModelChange { old, new } = self.models.iter().find(applies)?;
            let kind = if old.kind == new.kind { declared.kind } else { new.kind };
            Some(Declaration { kind, name: declared.name.clone(), path: new.path.clone() })
        };
        let zones = 0..map.zones().len();
        edit_map(map, |draft| draft.redeclare(zones, redeclared))
    }
}

/// What a type of `goal` is in another state of the project: the one with a name in common, or else with its code.
fn counterpart<'a>(project: &'a Project, goal: &Project, listed: &ObjectType) -> Option<&'a ObjectType> {
    let has_lost_its_name = |other: &&ObjectType| goal.object_type(&other.declaration.name).is_none();
    let has_same_code = |other: &&ObjectType| other.code.is_some() && other.code == listed.code;
    let by_name = listed.names().find_map(|name| project.object_type(name));
    by_name.or_else(|| project.types.iter().filter(has_lost_its_name).find(has_same_code))
}

fn has_former_names(listed: &ObjectType) -> bool {
    !listed.former_names.is_empty() || listed.properties.iter().any(|property| !property.former_names.is_empty())
}

/// Gives `renamed` the names that `listed` and its properties had in two versions, wherever those two differ.
fn add_former_names(renamed: &mut ObjectType, listed: &ObjectType, before: &ObjectType, after: &ObjectType) {
    if before.declaration.name != after.declaration.name {
        let names = [before, after].map(|version| version.declaration.name.clone());
        renamed.former_names.extend(names.into_iter().filter(|name| *name != listed.declaration.name));
    }
    for (renamed, property) in renamed.properties.iter_mut().zip(&listed.properties) {
        let versions = [before, after].map(|version| property.names().find_map(|name| version.property(name)));
        if let [Some(old), Some(new)] = versions
            && !same_word(&old.name, &new.name)
        {
            let names = [old, new].map(|version| version.name.clone());
            renamed.former_names.extend(names.into_iter().filter(|name| !same_word(name, &property.name)));
        }
    }
}
