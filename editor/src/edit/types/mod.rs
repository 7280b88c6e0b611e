//! Edits to the MapObjects types, and what they mean for the open map.

mod former_names;

use engine_core::Level;
use engine_core::map::{Declaration, Draft, EditError, Name, ObjectId};
use engine_core::project::ObjectType;
use engine_core::runtime::STOCK_BEHAVIOURS;
use engine_core::syntax::name::{same_path, same_word};

pub use former_names::{Renaming, update_names};

use super::project_text::ProjectText;
use crate::counted;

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
            Self::DropFormerValues(_) => "Remove a former property".to_owned(),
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
                let (old, mut text) = (level.project.object_type(&from.name), text()?);
                let new = with_former_name(old, from, to);
                let with_all_names = with_names_of(old, &new);
                let renaming = Renaming::of_type(&level.project, &with_all_names);
                text.set(old, &renaming.in_type(&new).unwrap_or_else(|| new.clone()));
                let is_renamed = !has_same_names(old, &new);
                for other in level.project.types.iter().filter(|it| is_renamed && !it.answers_to(&from.name)) {
                    renaming.in_type(other).inspect(|updated| text.set(Some(other), updated));
                }
                let bytes = text.finish()?;
                if is_renamed {
                    refuse_losses(level, old, &with_all_names, from)?;
                    renaming.apply(draft)?;
                }
                let names =
                    if is_renamed { vec![new.declaration.name] } else { with_all_names.names().cloned().collect() };
                if *from != to.declaration {
                    remodel(draft, &names, from, &to.declaration)?;
                }
                Ok(bytes)
            }
            Self::Relink { from, path } => {
                let names: Vec<_> = level.project.synonyms(&from.name).cloned().collect();
                if from.path != *path {
                    remodel(draft, &names, from, &Declaration { path: path.clone(), ..from.clone() })?;
                }
                let is_lost = |own: &str| same_path(own, &from.path) || level.assets.locate(own).is_err();
                let listed = level.project.object_type(&from.name).filter(|it| is_lost(&it.declaration.path));
                let Some(old) = listed else { return Ok(None) };
                let (mut text, mut new) = (text()?, old.clone());
                new.declaration.path = path.clone();
                text.set(Some(old), &new);
                text.finish()
            }
            Self::Remove(name) => {
                let listed = level.project.object_type(name).filter(|listed| listed.declaration.name == *name);
                let mut text = text()?;
                text.remove(listed.ok_or_else(|| EditError::new(format!("project.toml lists no type `{name}`")))?);
                text.finish()
            }
            Self::UpdateNames => Renaming::all(&level.project).apply(draft).map(|()| None),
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
                Ok(None)
            }
        }
    }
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
