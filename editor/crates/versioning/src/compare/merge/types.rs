//! Carries what one side did to a type over to the other side's use of it.
//!
//! Renaming a type, or giving it another model, rewrites the objects and declarations that the map has at the time.
//! The other side's new ones would keep the old name or model. So before the maps are matched, the same change is
//! made to all three. A side that changed the project from another map has left this one alone, and so does the merge.

use editor_edit::commands::update_names;
use engine_base::path_spelling::same_path;
use engine_level::prelude::*;
use engine_map::project::{FILE_NAME, ObjectType, Project};
use engine_map::syntax::name::same_word;
use engine_map::{Declaration, EditError, Map};

use super::judge::{BASE, Judge, OURS, THEIRS};
use crate::compare::Version;

/// The three versions, with each side's changes to types made in all of their maps.
pub fn aligned(versions: [&Version; 3], merged_project: &[u8], judge: &Judge<'_>) -> [Version; 3] {
    let mut aligned = versions.map(Version::clone);
    if versions.iter().all(|version| version.project == merged_project) {
        return aligned;
    }
    let read = |bytes: &[u8]| Project::from_bytes(FILE_NAME.into(), bytes.to_vec());
    let (projects, merged) = (versions.map(|version| read(&version.project)), read(merged_project));
    for side in [OURS, THEIRS] {
        let own = Changes::between(&projects[BASE], &projects[side], &projects[side]);
        let mut probe = versions[side].map.clone();
        if own.is_empty() || own.apply(&mut probe).is_err() || !probe.has_same_bytes(&versions[side].map) {
            continue;
        }
        let changes = Changes::between(&projects[BASE], &projects[side], &merged);
        if let Err(error) = aligned.iter_mut().try_for_each(|version| changes.apply(&mut version.map)) {
            judge.note(format!("some objects keep the former name or model of their type: {error}"));
        }
    }
    aligned
}

/// What has happened to some types.
struct Changes {
    /// A project whose only former names are those to replace.
    renamings: Option<Project>,
    /// Each model that is given up, and the one that takes its place.
    models: Vec<[Declaration; 2]>,
}

impl Changes {
    /// What leads to `goal`, for the types that differ between `old` and `new`.
    fn between(old: &Project, new: &Project, goal: &Project) -> Self {
        let (mut types, mut models, mut is_renamed) = (Vec::new(), Vec::new(), false);
        for listed in &goal.types {
            let mut renaming = listed.clone();
            renaming.former_names.clear();
            renaming.properties.iter_mut().for_each(|spec| spec.former_names.clear());
            if let Some((was, is)) = counterpart(old, goal, listed).zip(counterpart(new, goal, listed)) {
                is_renamed |= note_former_names(&mut renaming, listed, [was, is]);
                let is_remodelled = !same_path(&was.declaration.path, &is.declaration.path);
                if is_remodelled && is.declaration.path == listed.declaration.path {
                    models.push([was.declaration.clone(), listed.declaration.clone()]);
                }
            }
            types.push(renaming);
        }
        Self { renamings: is_renamed.then(|| goal.with_types(types)), models }
    }

    fn is_empty(&self) -> bool {
        self.renamings.is_none() && self.models.is_empty()
    }

    fn apply(&self, map: &mut Map) -> Result<(), EditError> {
        if let Some(project) = &self.renamings {
            update_names(map, project)?;
        }
        let mut draft = map.draft();
        draft.redeclare(0..map.zones().len(), |declared| {
            let is_outdated =
                |[old, new]: &&[Declaration; 2]| new.name == declared.name && same_path(&old.path, &declared.path);
            let [old, new] = self.models.iter().find(is_outdated)?;
            let kind = if old.kind == new.kind { declared.kind } else { new.kind };
            Some(Declaration { kind, name: declared.name.clone(), path: new.path.clone() })
        })?;
        let (mut patch, _) = draft.finish()?;
        map.apply(&mut patch);
        Ok(())
    }
}

/// What a type of `goal` is in another state of the project: the one with a name in common, or else with its code.
fn counterpart<'a>(project: &'a Project, goal: &Project, listed: &ObjectType) -> Option<&'a ObjectType> {
    let has_lost_its_name = |other: &&ObjectType| goal.object_type(&other.declaration.name).is_none();
    let by_code =
        || project.types.iter().filter(has_lost_its_name).find(|it| it.code.is_some() && it.code == listed.code);
    listed.names().find_map(|name| project.object_type(name)).or_else(by_code)
}

/// Gives `renaming` the names that `listed` had in two versions, where those differ. True if there are any.
fn note_former_names(renaming: &mut ObjectType, listed: &ObjectType, [was, is]: [&ObjectType; 2]) -> bool {
    if was.declaration.name != is.declaration.name {
        let names = [was, is].map(|version| version.declaration.name.clone());
        renaming.former_names.extend(names.into_iter().filter(|name| *name != listed.declaration.name));
    }
    for (renamed, spec) in renaming.properties.iter_mut().zip(&listed.properties) {
        let [old, new] = [was, is].map(|version| spec.names().find_map(|name| version.property(name)));
        if let Some((old, new)) = old.zip(new).filter(|(old, new)| !same_word(&old.name, &new.name)) {
            let names = [old, new].map(|version| version.name.clone());
            renamed.former_names.extend(names.into_iter().filter(|name| !same_word(name, &spec.name)));
        }
    }
    !renaming.former_names.is_empty() || renaming.properties.iter().any(|spec| !spec.former_names.is_empty())
}
