//! Changes one type: its entry in the project, and its names and model in the map.

use engine_base::path_spelling::same_path;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::{EntryEdit, ObjectType};
use engine_map::{Declaration, Draft, EditError, Name};
use engine_runtime::stock_by_type_name;

use super::entry;
use super::former_names::Renaming;
use crate::commands::zone_queries::first_declaration;
use crate::palette;

/// Turns the type that is declared as `from` into `to`. Drafts the map's share, and returns the project's.
pub fn change_type(
    draft: &mut Draft<'_>,
    level: &Level,
    from: &Declaration,
    to: &ObjectType,
) -> Result<Vec<EntryEdit>, EditError> {
    let project = &*level.project;
    let old = project.object_type(&from.name);
    let mut new = with_former_name(old, from, to);
    note_former_model(&mut new, level, from);
    let with_all_names = with_names_of(old, &new);
    let renaming = Renaming::of_type(project, &with_all_names);
    let new = renaming.in_type(&new).unwrap_or(new);
    let own_place = project.index_of(&from.name);
    let mut entries = match own_place {
        Some(place) => {
            entry::refuse_mistakes(project, place, &new)?;
            Vec::from_iter(entry::change(project, place, &new, project.next_code()))
        }
        None => entry::add(project, std::slice::from_ref(&new))?,
    };
    let is_renamed = !has_same_names(old, &new);
    if is_renamed {
        // Other types may name this one, in their waivers or in a default `Needs`.
        for (place, other) in project.types.iter().enumerate() {
            if Some(place) != own_place
                && let Some(updated) = renaming.in_type(other)
            {
                entries.extend(entry::change(project, place, &updated, entry::next_code(project, &entries)));
            }
        }
        refuse_losses(level, old, &with_all_names, from)?;
        renaming.apply(draft)?;
    }
    if *from != to.declaration {
        let names = if is_renamed { vec![new.declaration.name] } else { with_all_names.names().cloned().collect() };
        change_model(draft, &names, from, &to.declaration)?;
    }
    Ok(entries)
}

/// Changes the listed types of these names, and lists the others. Their names and properties stay as they are.
pub fn update_all(draft: &mut Draft<'_>, level: &Level, types: &[ObjectType]) -> Result<Vec<EntryEdit>, EditError> {
    let project = &*level.project;
    let mut entries = Vec::new();
    let mut unlisted = Vec::new();
    for to in types {
        let mut new = to.clone();
        if let Some(ObjectType { declaration: from, .. }) = palette::editable(level, &to.declaration.name)
            && from != to.declaration
        {
            note_former_model(&mut new, level, &from);
            change_model(draft, &new.names().cloned().collect::<Vec<_>>(), &from, &to.declaration)?;
        }
        match project.index_of(&to.declaration.name) {
            Some(place) => entries.extend(entry::change(project, place, &new, entry::next_code(project, &entries))),
            None => unlisted.push(new),
        }
    }
    entry::add_after(project, entries, &unlisted)
}

/// Gives a type another file wherever it has the file of `from`, or has none.
pub fn relink(
    draft: &mut Draft<'_>,
    level: &Level,
    from: &Declaration,
    path: &str,
) -> Result<Vec<EntryEdit>, EditError> {
    let project = &*level.project;
    if from.path != path {
        let names: Vec<_> = project.synonyms(&from.name).cloned().collect();
        change_model(draft, &names, from, &Declaration { path: path.to_owned(), ..from.clone() })?;
    }
    let Some(place) = project.index_of(&from.name) else { return Ok(Vec::new()) };
    let mut listed = project.types[place].clone();
    let has_own_model =
        !same_path(&listed.declaration.path, &from.path) && level.assets.locate(&listed.declaration.path).is_ok();
    if has_own_model {
        return Ok(Vec::new());
    }
    listed.declaration.path = path.to_owned();
    Ok(Vec::from_iter(entry::change(project, place, &listed, project.next_code())))
}

/// Gives a type another model, under each of `names`. A location that gives it a model of its own keeps that one.
pub fn change_model(
    draft: &mut Draft<'_>,
    names: &[Name],
    from: &Declaration,
    to: &Declaration,
) -> Result<(), EditError> {
    let map = draft.map();
    let is_declared = |name| first_declaration(map, name).is_some();
    let is_used = |name| map.zones().iter().any(|zone| zone.object_types().contains(name));
    // The old name counts too, since a renaming in this draft has not reached its locations yet.
    if !names.iter().chain([&from.name]).any(|name| is_declared(name) || is_used(name)) {
        return Ok(());
    }
    draft.redeclare(0..draft.map().zones().len(), |old| {
        if !names.contains(&old.name) || !same_path(&old.path, &from.path) {
            return None;
        }
        Some(Declaration {
            kind: if from.kind == to.kind { old.kind } else { to.kind },
            name: old.name.clone(),
            path: if from.path == to.path { old.path.clone() } else { to.path.clone() },
        })
    })?;
    for name in names {
        draft.offer_model(Declaration { name: name.clone(), ..to.clone() });
        draft.ensure_declared(name.clone());
    }
    Ok(())
}

/// The type as it is to be listed. One that had no model yet is new, so nothing can know it by another name.
fn with_former_name(old: Option<&ObjectType>, from: &Declaration, to: &ObjectType) -> ObjectType {
    let mut new = to.clone();
    let existed = !from.path.is_empty();
    if existed && !new.answers_to(&from.name) {
        new.former_names.push(from.name.clone());
    }
    new.former_names.retain(|former| *former != to.declaration.name);
    // A type that had a stock behaviour by its name alone keeps that behaviour.
    let names_no_behaviour = new.behaviour.is_none() && old.is_none_or(|old| old.behaviour.is_none());
    if existed && from.name != to.declaration.name && names_no_behaviour {
        new.behaviour = stock_by_type_name(from.name.as_str()).map(|stock| stock.name.to_owned());
    }
    new
}

/// Lists the model of `from` as a former one, if the type is given another.
fn note_former_model(new: &mut ObjectType, level: &Level, from: &Declaration) {
    let path = &new.declaration.path;
    if same_path(&from.path, path) {
        return;
    }
    new.former_models.retain(|former| !same_path(former, path) && !same_path(former, &from.path));
    // A model that is gone is a problem of its own, wherever it is declared.
    if level.assets.locate(&from.path).is_ok() {
        new.former_models.push(from.path.clone());
    }
}

/// The new type with every name of the old one too, so that the open map stops using a former name that is given up.
fn with_names_of(old: Option<&ObjectType>, new: &ObjectType) -> ObjectType {
    let mut all = new.clone();
    let Some(old) = old else { return all };
    all.former_names.splice(0..0, old.former_names.iter().filter(|name| !new.answers_to(name)).cloned());
    for spec in &mut all.properties {
        let Some(earlier) = spec.names().find_map(|name| old.property(name)) else { continue };
        let given_up = earlier.former_names.iter().filter(|name| new.property(name).is_none());
        spec.former_names.splice(0..0, given_up.cloned());
    }
    all
}

/// Whether no name of the type or of a property has come to mean something else.
fn has_same_names(old: Option<&ObjectType>, new: &ObjectType) -> bool {
    match old {
        Some(old) => old.former_names == new.former_names && renamed_properties(old) == renamed_properties(new),
        None => new.former_names.is_empty() && renamed_properties(new).is_empty(),
    }
}

/// All the names of each property that has former ones, in lower case.
fn renamed_properties(listed: &ObjectType) -> Vec<Vec<String>> {
    let renamed = listed.properties.iter().filter(|spec| !spec.former_names.is_empty());
    renamed.map(|spec| spec.names().map(str::to_lowercase).collect()).collect()
}

/// Refuses a renaming that would mix two of the map's types, or two properties of an object.
fn refuse_losses(
    level: &Level,
    old: Option<&ObjectType>,
    new: &ObjectType,
    from: &Declaration,
) -> Result<(), EditError> {
    let map = &level.map;
    let name = &new.declaration.name;
    let is_new_name = *name != from.name && old.is_none_or(|old| !old.answers_to(name));
    if is_new_name && first_declaration(map, name).is_some() {
        return Err(EditError::new(format!("the map has a type `{name}` already: use Replace to merge the two")));
    }
    let before = Renaming::all(&level.project);
    let after = Renaming::of_type(&level.project, new);
    let zones = map.zones().iter().filter(|zone| zone.used_types().any(|name| new.answers_to(name)));
    for object in zones.flat_map(|zone| zone.objects()).filter(|object| new.answers_to(object.type_name())) {
        let place = || format!("the {} at index {} of {}", object.type_name(), object.index(), object.zone().title());
        if object.is_terrain() && object.type_name() != name {
            return Err(EditError::new(format!("{} is a terrain, whose type cannot be renamed", place())));
        }
        if let Some(clash) = after.overridden(&object).first()
            && before.overridden(&object).is_empty()
        {
            let message = format!("{} has both {} and {}: remove one first", place(), clash.former, clash.current);
            return Err(EditError::new(message));
        }
    }
    Ok(())
}
