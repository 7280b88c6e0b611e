//! The types that a level offers: the project's, then the others that its map declares.

use std::collections::{HashMap, HashSet};

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::ObjectType;
use engine_map::syntax::relation::{GAMEPLAY, LIGHT};
use engine_map::{Declaration, MeshKind, Name, ZoneId};

/// A heading, and the types under it.
pub type Category = (String, Vec<Declaration>);

/// What can be placed, each with its model in the location of `zone`.
pub fn categories(level: &Level, zone: Option<ZoneId>) -> Vec<Category> {
    let here = zone.and_then(|zone| level.map.location_of(zone));
    let terrains: HashSet<_> = level.map.zones().iter().filter_map(|zone| Some(&zone.terrain()?.type_name)).collect();
    let listed =
        level.project.types.iter().map(|listed| (listed.category.as_deref().unwrap_or("Project"), &listed.declaration));
    let mut categories = Vec::<Category>::new();
    let mut places = HashMap::new();
    let mut seen = HashSet::new();
    for (heading, model) in listed.chain(declared(level).map(|model| ("Declared in the map", model))) {
        let name = level.project.current_name(&model.name);
        if name.names_a_terrain() || terrains.contains(name) || !seen.insert(name) {
            continue;
        }
        let own = level.project.synonyms(name).find_map(|name| here?.declaration(name)).unwrap_or(model);
        // The map's spelling of the name is kept, unless it is a former name.
        let mut model = own.clone();
        if model.name != *name {
            model.name = name.clone();
        }
        let place = *places.entry(heading).or_insert(categories.len());
        match categories.get_mut(place) {
            Some((_, types)) => types.push(model),
            None => categories.push((heading.to_owned(), vec![model])),
        }
    }
    categories
}

/// A built-in type as something to place, unless the level has a type of its own by that name.
pub fn built_in(level: &Level, name: &str) -> Option<Declaration> {
    let name = Name::new(name);
    level.map.is_built_in(&level.project, &name).then_some(Declaration {
        kind: MeshKind::Static,
        name,
        path: String::new(),
    })
}

/// The built-in type `light` as something to place.
pub fn lamp(level: &Level) -> Option<Declaration> {
    built_in(level, LIGHT)
}

/// The built-in types for gameplay, as things to place.
pub fn gameplay(level: &Level) -> impl Iterator<Item = Declaration> {
    GAMEPLAY.into_iter().filter_map(|name| built_in(level, name))
}

/// The names of what can be scattered, under their headings: the types, and the prefabs that have no type's name.
pub fn scatterable(level: &Level) -> Vec<(String, Vec<Name>)> {
    let names = |types: Vec<Declaration>| types.into_iter().map(|model| model.name).collect::<Vec<_>>();
    let mut all: Vec<_> = categories(level, None).into_iter().map(|(heading, types)| (heading, names(types))).collect();
    let prefabs = level.prefabs.all().map(|(name, _)| name).filter(|name| editable(level, name).is_none());
    all.push(("Prefabs".to_owned(), prefabs.cloned().collect()));
    all
}

/// The types of a kit that can stand in for one, itself included: those whose names start with the same word, as
/// `wall` and `wall_window` do, or else all of its category.
pub fn like_pieces(level: &Level, zone: Option<ZoneId>, name: &Name) -> Vec<Declaration> {
    let first_word =
        |name: &Name| name.folded().split(|letter: char| !letter.is_alphabetic()).next().map(str::to_owned);
    let name = level.project.current_name(name);
    let mut categories = categories(level, zone).into_iter().map(|(_, types)| types);
    let category = categories.find(|types| types.iter().any(|model| model.name == *name)).unwrap_or_default();
    let alike: Vec<_> = category.iter().filter(|model| first_word(&model.name) == first_word(name)).cloned().collect();
    if alike.len() > 1 { alike } else { category }
}

/// The scale that the project gives new objects of a type.
pub(crate) fn usual_scale(level: &Level, name: &Name) -> f64 {
    level.project.object_type(name).and_then(|listed| listed.scale).unwrap_or(1.0)
}

/// A type as the project lists it, or else as it would start out there.
pub fn editable(level: &Level, name: &Name) -> Option<ObjectType> {
    if let Some(listed) = level.project.object_type(name) {
        return Some(listed.clone());
    }
    let declared = level.map.locations().all().iter().find_map(|location| location.declaration(name))?;
    Some(ObjectType::new(declared.clone()))
}

/// The model of a type that relinking replaces: the first that cannot be loaded, else the first.
/// A type that objects have and nothing declares has an empty path.
pub fn lost_model(level: &Level, name: &Name) -> Option<Declaration> {
    let listed = level.project.object_type(name).map(|listed| &listed.declaration);
    let is_of_type = |model: &&Declaration| level.project.current_name(&model.name) == level.project.current_name(name);
    let models: Vec<_> = declared(level).filter(is_of_type).chain(listed).collect();
    let lost = models.iter().find(|model| level.model(model).is_err()).or(models.first());
    if let Some(&model) = lost {
        return Some(model.clone());
    }
    let is_used = level.map.zones().iter().any(|zone| zone.object_types().contains(name));
    if is_used && !level.map.is_built_in(&level.project, name) {
        Some(Declaration { kind: MeshKind::Static, name: name.clone(), path: String::new() })
    } else {
        None
    }
}

/// The models that the map declares, location by location.
pub fn declared(level: &Level) -> impl Iterator<Item = &Declaration> {
    level.map.locations().all().iter().flat_map(|location| location.declarations())
}

/// The models that the project lists, and then those that the map declares.
pub fn known(level: &Level) -> impl Iterator<Item = &Declaration> {
    level.project.types.iter().map(|listed| &listed.declaration).chain(declared(level))
}
