//! The `add` lines that have not been carried out yet.
//!
//! Declaring a type costs as much as all the declarations that its location has already, so a run of lines that add
//! objects is carried out as one edit.

use std::collections::{BTreeMap, HashMap};

use editor_edit::commands::{NewObject, Swap, shapes};
use engine_base::path_spelling::same_path;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::name::same_word;
use engine_map::syntax::properties::{LIM_TEX, NEIGHBORS};
use engine_map::{Declaration, EditError, Name};

use super::warning::Warning;

#[derive(Default)]
pub struct AddQueue {
    objects: Vec<QueuedObject>,
    types: HashMap<Name, FirstOfType>,
    has_unlisted_types: bool,
    /// The last object may be a terrain, which changes the ground that later lines stand things on.
    is_closed: bool,
}

pub struct QueuedObject {
    /// The number of the line that adds it.
    pub line: usize,
    pub object: NewObject,
}

/// What the first queued object of a type came with.
struct FirstOfType {
    /// The index of its location's first zone.
    location: Option<usize>,
    model: Option<Declaration>,
}

impl AddQueue {
    /// Whether an object would get the same model with the others as on its own. One edit offers one model for a type.
    pub fn accepts(&self, level: &Level, new: &NewObject) -> bool {
        let Some(first) = self.types.get(level.project.current_name(&new.type_name)) else { return true };
        match (&first.model, &new.model) {
            (Some(first), Some(own)) => first == own && first.name.as_str() == own.name.as_str(),
            (Some(_), None) => first.location == location_of(level, new),
            (None, own) => own.is_none(),
        }
    }

    pub fn push(&mut self, level: &Level, line: usize, new: NewObject) {
        let name = level.project.current_name(&new.type_name).clone();
        self.has_unlisted_types |= new.model.is_some() || level.project.object_type(&name).is_none();
        self.types
            .entry(name)
            .or_insert_with(|| FirstOfType { location: location_of(level, &new), model: new.model.clone() });
        let makes_a_terrain = |name: &String| same_word(name, NEIGHBORS) || same_word(name, LIM_TEX);
        self.is_closed =
            new.type_name.names_a_terrain() || new.values.properties.iter().any(|(name, _)| makes_a_terrain(name));
        self.objects.push(QueuedObject { line, object: new });
    }

    /// Whether the objects must be added before any other line runs.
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

    pub fn take(&mut self) -> Vec<QueuedObject> {
        std::mem::take(self).objects
    }
}

/// Plans one edit that adds all of some objects.
pub fn plan(level: &Level, objects: &[QueuedObject]) -> Result<Swap, EditError> {
    let mut draft = level.draft();
    let mut by_zone = BTreeMap::<_, Vec<_>>::new();
    draft.declare_in_order_of_use();
    for QueuedObject { object, .. } in objects {
        if let Some(model) = &object.model {
            draft.offer_model(model.clone());
        }
        by_zone.entry(object.zone).or_default().push((object.type_name.clone(), object.values.clone()));
    }
    for (zone, objects) in by_zone {
        draft.add(zone, &objects)?;
    }
    // A draft only warns of objects that arrive from another zone, and here there are none.
    let (patch, _) = draft.finish()?;
    shapes::followed(level, Swap::new(level, patch, None, Vec::new()))
}

/// A warning, if an object comes with a model and its location has another for its type.
pub fn warn_of_unused_model(level: &Level, new: &NewObject) -> Option<Warning> {
    let own = new.model.as_ref()?;
    let declared = level.project.synonyms(&new.type_name).find_map(|name| level.map.declaration(new.zone, name))?;
    if declared.kind == own.kind && same_path(&declared.path, &own.path) {
        return None;
    }
    Some(Warning::ModelAlreadyDeclared(declared.clone()))
}

fn location_of(level: &Level, new: &NewObject) -> Option<usize> {
    level.map.location_of(new.zone).map(|location| location.zones().start)
}
