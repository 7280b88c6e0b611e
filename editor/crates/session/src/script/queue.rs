//! The `add` lines that have not been carried out yet.
//!
//! Declaring a type costs as much as all the declarations that its location has already, so a run of lines that add
//! objects is carried out as one edit.

use std::collections::{BTreeMap, HashMap};

use editor_edit::commands::{NewObject, Swap};
use engine_base::path_spelling::same_path;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::name::same_word;
use engine_map::syntax::properties::{LIM_TEX, NEIGHBORS};
use engine_map::{Declaration, EditError, Name};

#[derive(Default)]
pub struct AddQueue {
    /// Each with its line.
    objects: Vec<(usize, NewObject)>,
    /// What the first object of each type came with: the place of its location's first zone, and its `model`.
    types: HashMap<Name, (Option<usize>, Option<Declaration>)>,
    has_unlisted_types: bool,
    /// The last object may be a terrain, which changes the ground that later lines stand things on.
    is_closed: bool,
}

impl AddQueue {
    /// Whether an object would get the same model with the others as on its own. One edit offers one model for a type.
    pub fn accepts(&self, level: &Level, new: &NewObject) -> bool {
        let first = self.types.get(level.project.current_name(&new.type_name));
        first.is_none_or(|(location, first)| match (first, &new.model) {
            (Some(first), Some(own)) => first == own && first.name.as_str() == own.name.as_str(),
            (Some(_), None) => *location == location_of(level, new),
            (None, own) => own.is_none(),
        })
    }

    pub fn push(&mut self, level: &Level, line: usize, new: NewObject) {
        let name = level.project.current_name(&new.type_name).clone();
        self.has_unlisted_types |= new.model.is_some() || level.project.object_type(&name).is_none();
        self.types.entry(name).or_insert_with(|| (location_of(level, &new), new.model.clone()));
        let makes_a_terrain = |name: &String| same_word(name, NEIGHBORS) || same_word(name, LIM_TEX);
        self.is_closed =
            new.type_name.names_a_terrain() || new.values.properties.iter().any(|it| makes_a_terrain(&it.0));
        self.objects.push((line, new));
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn has_type(&self, level: &Level, name: &Name) -> bool {
        self.types.contains_key(level.project.current_name(name))
    }

    /// Whether any object may declare a name or a model that the project does not list.
    pub fn has_unlisted_types(&self) -> bool {
        self.has_unlisted_types
    }

    pub fn take(&mut self) -> Vec<(usize, NewObject)> {
        std::mem::take(self).objects
    }
}

/// One edit that adds all of some objects.
pub fn plan(level: &Level, objects: &[(usize, NewObject)]) -> Result<Swap, EditError> {
    let (mut draft, mut by_zone) = (level.draft(), BTreeMap::<_, Vec<_>>::new());
    draft.declare_in_order_of_use();
    for (_, new) in objects {
        new.model.iter().for_each(|model| draft.offer_model(model.clone()));
        by_zone.entry(new.zone).or_default().push((new.type_name.clone(), new.values.clone()));
    }
    for (zone, objects) in by_zone {
        draft.add(zone, &objects)?;
    }
    // A draft only warns of objects that arrive from another zone, and here there are none.
    let (patch, _) = draft.finish()?;
    Ok(Swap::new(level, patch, None, Vec::new()))
}

/// A warning, if an object comes with a model and its location has another for its type.
pub fn unused_model(level: &Level, new: &NewObject) -> Option<String> {
    let own = new.model.as_ref()?;
    let declared = level.project.synonyms(&new.type_name).find_map(|name| level.map.declaration(new.zone, name))?;
    (declared.kind != own.kind || !same_path(&declared.path, &own.path)).then(|| {
        let (keyword, name, path) = (declared.kind.keyword(), &declared.name, &declared.path);
        format!("`model` has no effect, because this location has `{keyword} {name} '{path}'` already")
    })
}

fn location_of(level: &Level, new: &NewObject) -> Option<usize> {
    level.map.location_of(new.zone).map(|location| location.zones().start)
}
