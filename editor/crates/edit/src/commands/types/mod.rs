//! Edits to the MapObjects types, and what they mean for the open map.

mod entry;
mod former_names;

use engine_base::path_spelling::same_path;
use engine_level::Level;
use engine_map::project::{EntryEdit, ObjectType, Project};
use engine_map::syntax::name::same_word;
use engine_map::{Declaration, Draft, EditError, Name, ObjectId};
use engine_runtime::STOCK_BEHAVIOURS;
use engine_runtime::prelude::*;

use super::project_text::ProjectText;
use crate::wording::counted;

pub use former_names::{Renaming, update_names};

#[derive(Clone, Debug, PartialEq)]
pub enum TypeEdit {
    /// Each gets the next free code.
    Add(Vec<ObjectType>),
    /// Changes a type, listing it if only the map knew it. The map follows a new name or model, and the
    /// new name of any property that has its old one among its former names.
    Change { from: Declaration, to: Box<ObjectType> },
    /// Gives a type another file wherever it has the file of `from`, or has none.
    Relink { from: Declaration, path: String },
    /// Takes a type off the project's list. Its objects stay.
    Remove(Name),
    /// Replaces the former names of types and properties throughout the map.
    UpdateNames,
    /// Gives the declarations that are like this one the model that their type has now.
    UpdateModel(Declaration),
    /// Removes the values that an object has under former names, where it has others under newer ones.
    DropFormerValues(ObjectId),
}

impl TypeEdit {
    pub(super) fn label(&self) -> String {
        match self {
            Self::Add(types) if types.len() == 1 => format!("Add the type {}", types[0].declaration.name),
            Self::Add(types) => format!("Add {}", counted(types.len(), "type")),
            Self::Change { to, .. } => format!("Edit the type {}", to.declaration.name),
            Self::Relink { from, .. } => format!("Relink {}", from.name),
            Self::Remove(name) => format!("Remove the type {name}"),
            Self::UpdateNames => "Bring names up to date".to_owned(),
            Self::UpdateModel(from) => format!("Bring the model of {} up to date", from.name),
            Self::DropFormerValues(_) => "Remove a former property".to_owned(),
        }
    }

    /// Drafts the map's share, and gives the new bytes of `project.toml` if they change.
    pub(super) fn plan(&self, draft: &mut Draft<'_>, level: &Level) -> Result<Option<Vec<u8>>, EditError> {
        Self::write_entries(&level.project, &self.plan_entries(draft, level)?)
    }

    /// The bytes of a project's file after some edits of its list, if they differ.
    pub fn write_entries(project: &Project, entries: &[EntryEdit]) -> Result<Option<Vec<u8>>, EditError> {
        if entries.is_empty() {
            return Ok(None);
        }
        let mut text = ProjectText::open(project)?;
        entries.iter().for_each(|entry| text.edit(entry));
        text.finish()
    }

    /// Drafts the map's share, and gives what changes in the project's list.
    pub fn plan_entries(&self, draft: &mut Draft<'_>, level: &Level) -> Result<Vec<EntryEdit>, EditError> {
        let project = &*level.project;
        match self {
            Self::Add(types) => entry::add(project, types),
            Self::Change { from, to } => plan_change(draft, level, from, to),
            Self::Relink { from, path } => {
                let names: Vec<_> = project.synonyms(&from.name).cloned().collect();
                if from.path != *path {
                    remodel(draft, &names, from, &Declaration { path: path.clone(), ..from.clone() })?;
                }
                let is_lost = |own: &str| same_path(own, &from.path) || level.assets.locate(own).is_err();
                let listed = project.place_of(&from.name).filter(|it| is_lost(&project.types[*it].declaration.path));
                let Some(place) = listed else { return Ok(Vec::new()) };
                let mut new = project.types[place].clone();
                new.declaration.path = path.clone();
                Ok(Vec::from_iter(entry::change(project, place, &new, project.next_code())))
            }
            Self::Remove(name) => {
                let place = project.place_of(name).filter(|_| project.renamed(name).is_none());
                let place = place.ok_or_else(|| EditError::new(format!("project.toml lists no type `{name}`")))?;
                Ok(vec![entry::remove(project, place)])
            }
            Self::UpdateNames => Renaming::all(project).apply(draft).map(|()| Vec::new()),
            Self::UpdateModel(from) => {
                if let Some(listed) = project.object_type(&from.name) {
                    remodel(draft, std::slice::from_ref(&from.name), from, &listed.declaration)?;
                }
                Ok(Vec::new())
            }
            Self::DropFormerValues(id) => {
                let renaming = Renaming::all(&level.project);
                draft.splice_objects(&level.map.objects([*id]), |object| {
                    renaming
                        .outdated(object)
                        .into_iter()
                        .filter(|it| it.is_overridden)
                        .flat_map(|it| it.splices)
                        .collect()
                })?;
                Ok(Vec::new())
            }
        }
    }
}

fn plan_change(
    draft: &mut Draft<'_>,
    level: &Level,
    from: &Declaration,
    to: &ObjectType,
) -> Result<Vec<EntryEdit>, EditError> {
    let project = &*level.project;
    let old = project.object_type(&from.name);
    let mut new = with_former_name(old, from, to);
    if !same_path(&from.path, &to.declaration.path) {
        new.former_models.retain(|former| !same_path(former, &to.declaration.path) && !same_path(former, &from.path));
        // A model that is gone is a problem of its own, wherever it is declared.
        new.former_models.extend(level.assets.locate(&from.path).is_ok().then(|| from.path.clone()));
    }
    let with_all_names = with_names_of(old, &new);
    let renaming = Renaming::of_type(project, &with_all_names);
    let new = renaming.in_type(&new).unwrap_or(new);
    let own_place = project.place_of(&from.name);
    let mut entries = match own_place {
        Some(place) => {
            entry::refuse_mistakes(project, place, &new)?;
            Vec::from_iter(entry::change(project, place, &new, project.next_code()))
        }
        None => entry::add(project, std::slice::from_ref(&new))?,
    };
    let is_renamed = !has_same_names(old, &new);
    if is_renamed {
        for (place, other) in project.types.iter().enumerate().filter(|(place, _)| Some(*place) != own_place) {
            let next_code = entries.last().map_or(project.next_code(), EntryEdit::next_code_after);
            entries.extend(renaming.in_type(other).and_then(|it| entry::change(project, place, &it, next_code)));
        }
        refuse_losses(level, old, &with_all_names, from)?;
        renaming.apply(draft)?;
    }
    if *from != to.declaration {
        let names = if is_renamed { vec![new.declaration.name] } else { with_all_names.names().cloned().collect() };
        remodel(draft, &names, from, &to.declaration)?;
    }
    Ok(entries)
}

/// The type as it is to be listed. One that had no model yet is new, so nothing can know it by another name.
fn with_former_name(old: Option<&ObjectType>, from: &Declaration, to: &ObjectType) -> ObjectType {
    let mut new = to.clone();
    if !from.path.is_empty() && !new.answers_to(&from.name) {
        new.former_names.push(from.name.clone());
    }
    new.former_names.retain(|former| *former != to.declaration.name);
    // A type that had a stock behaviour by its name alone keeps that behaviour.
    if from.name != to.declaration.name && !from.path.is_empty() && new.behaviour.is_none() {
        let had_none = old.is_none_or(|old| old.behaviour.is_none());
        let by_name = STOCK_BEHAVIOURS.iter().find(|stock| had_none && same_word(stock, from.name.as_str()));
        new.behaviour = by_name.map(|stock| (*stock).to_owned());
    }
    new
}

/// The new type with every name of the old one too, so that the open map stops using a former name that is given up.
fn with_names_of(old: Option<&ObjectType>, new: &ObjectType) -> ObjectType {
    let mut all = new.clone();
    let Some(old) = old else { return all };
    all.former_names.splice(0..0, old.former_names.iter().filter(|name| !new.answers_to(name)).cloned());
    for spec in &mut all.properties {
        let earlier = spec.names().find_map(|name| old.property(name));
        let given_up = earlier.into_iter().flat_map(|it| &it.former_names).filter(|name| new.property(name).is_none());
        spec.former_names.splice(0..0, given_up.cloned());
    }
    all
}

/// Whether no name of the type or of a property has come to mean something else.
fn has_same_names(old: Option<&ObjectType>, new: &ObjectType) -> bool {
    let renamed_properties = |listed: &ObjectType| -> Vec<Vec<String>> {
        let renamed = listed.properties.iter().filter(|spec| !spec.former_names.is_empty());
        renamed.map(|spec| spec.names().map(str::to_lowercase).collect()).collect()
    };
    old.map_or(&[][..], |old| &old.former_names) == new.former_names
        && old.map(renamed_properties).unwrap_or_default() == renamed_properties(new)
}

/// Refuses a renaming that would mix two of the map's types, or two properties of an object.
fn refuse_losses(
    level: &Level,
    old: Option<&ObjectType>,
    new: &ObjectType,
    from: &Declaration,
) -> Result<(), EditError> {
    let (map, name) = (&level.map, &new.declaration.name);
    let is_taken = *name != from.name && old.is_none_or(|old| !old.answers_to(name));
    if is_taken && map.locations().all().iter().any(|location| location.declaration(name).is_some()) {
        return Err(EditError::new(format!("the map has a type `{name}` already: use Replace to merge the two")));
    }
    let (before, after) = (Renaming::all(&level.project), Renaming::of_type(&level.project, new));
    let overridden = |renaming: Renaming<'_>, object| renaming.outdated(object).into_iter().find(|it| it.is_overridden);
    let zones = map.zones().iter().filter(|zone| zone.used_types().any(|name| new.answers_to(name)));
    let objects: Vec<_> = zones.flat_map(|zone| zone.objects()).filter(|it| new.answers_to(it.type_name())).collect();
    for object in &objects {
        let place = || format!("the {} at index {} of {}", object.type_name(), object.index(), object.zone().title());
        if object.is_terrain() && object.type_name() != name {
            return Err(EditError::new(format!("{} is a terrain, whose type cannot be renamed", place())));
        }
        if let Some(both) = overridden(after, object).filter(|_| overridden(before, object).is_none()) {
            let (former, current) = (both.former, both.current);
            return Err(EditError::new(format!("{} has both {former} and {current}: remove one first", place())));
        }
    }
    Ok(())
}

/// Gives a type another model, under each of `names`. A location that gives it a model of its own keeps that one.
fn remodel(draft: &mut Draft<'_>, names: &[Name], from: &Declaration, to: &Declaration) -> Result<(), EditError> {
    let map = draft.map();
    let is_declared = |name| map.locations().all().iter().any(|location| location.declaration(name).is_some());
    let is_used = |name| map.zones().iter().any(|zone| zone.object_types().contains(name));
    // A renaming in this draft has not reached its locations yet.
    if !names.iter().chain([&from.name]).any(|name| is_declared(name) || is_used(name)) {
        return Ok(());
    }
    draft.redeclare(0..draft.map().zones().len(), |old| {
        (names.contains(&old.name) && same_path(&old.path, &from.path)).then(|| Declaration {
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
