//! Plans the change to one entry of the project's list of types.

use std::collections::BTreeSet;

use engine_level::prelude::*;
use engine_map::project::{EntryEdit, ObjectType, Project, TERRAIN_TYPE};
use engine_map::{EditError, Name};

use super::project_text::ProjectText;

/// The code that the next new type gets after some edits.
pub(super) fn next_code(project: &Project, edits: &[EntryEdit]) -> u32 {
    edits.last().map_or(project.next_code(), EntryEdit::next_code_after)
}

/// Adds types at the end, each with the next code.
pub(super) fn add(project: &Project, types: &[ObjectType]) -> Result<Vec<EntryEdit>, EditError> {
    add_after(project, Vec::new(), types)
}

/// Some changes of entries, followed by the adding of types.
pub(super) fn add_after(
    project: &Project,
    mut edits: Vec<EntryEdit>,
    types: &[ObjectType],
) -> Result<Vec<EntryEdit>, EditError> {
    for (place, new) in (project.types.len()..).zip(types) {
        let next_code = next_code(project, &edits);
        let new = with_code(new, None, next_code);
        refuse_mistakes(project, place, &new)?;
        edits.push(EntryEdit { place, old: None, new: Some(new), next_code });
    }
    Ok(edits)
}

/// Changes the type at a place. It keeps its code, or gets `next_code`. `None` if that changes nothing.
pub(super) fn change(project: &Project, place: usize, new: &ObjectType, next_code: u32) -> Option<EntryEdit> {
    let old = &project.types[place];
    let new = with_code(new, old.code, next_code);
    // Names are equal in any letter case, but the file should have the new spelling.
    let is_same = *old == new && old.names().zip(new.names()).all(|(old, new)| old.as_str() == new.as_str());
    if is_same { None } else { Some(EntryEdit { place, old: Some(old.clone()), new: Some(new), next_code }) }
}

/// Removes types from the last to the first, so that the places of the others hold.
pub(super) fn remove(project: &Project, names: &[Name]) -> Result<Vec<EntryEdit>, EditError> {
    let place_of = |name: &Name| match project.index_of(name) {
        Some(place) if project.renamed(name).is_none() => Ok(place),
        _ => Err(EditError::new(format!("project.toml lists no type `{name}`"))),
    };
    let places = names.iter().map(place_of).collect::<Result<BTreeSet<_>, _>>()?;
    let edit = |place: usize| EntryEdit {
        place,
        old: Some(project.types[place].clone()),
        new: None,
        next_code: project.next_code(),
    };
    Ok(places.into_iter().rev().map(edit).collect())
}

/// A type with the code that it has already, or else with the next. The terrain's code is fixed.
fn with_code(listed: &ObjectType, own: Option<u32>, next_code: u32) -> ObjectType {
    let (terrain, terrain_code) = TERRAIN_TYPE;
    let mut listed = listed.clone();
    listed.code = own.or(Some(if listed.declaration.name.folded() == terrain { terrain_code } else { next_code }));
    listed
}

/// Refuses a type that would read back as a mistake at a place in the list. Only the types that it shares a name with
/// can make it one, so only those are read with it.
pub(super) fn refuse_mistakes(project: &Project, place: usize, new: &ObjectType) -> Result<(), EditError> {
    let mut rivals: Vec<_> =
        new.names().filter_map(|name| project.index_of(name)).filter(|rival| *rival != place).collect();
    rivals.sort_unstable();
    rivals.dedup();
    let empty = Project::default();
    let mut text = ProjectText::open(&empty)?;
    for listed in rivals.into_iter().map(|rival| &project.types[rival]).chain([new]) {
        text.append(listed);
    }
    text.finish()?;
    Ok(())
}
