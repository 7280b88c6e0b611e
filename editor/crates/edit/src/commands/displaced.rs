//! Objects that an edit has left with another model than their own.

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Declaration, Draft, DraftWarning, Map, Name, Object, ObjectId};

use super::warning::Warning;
use crate::commands::zone_queries::is_known_type;

/// Objects that came into a location where their type has another model.
#[derive(Clone, Debug, PartialEq)]
pub struct Displaced {
    /// The model that they came with.
    pub model: Declaration,
    pub objects: Vec<ObjectId>,
}

impl Displaced {
    /// Finds the displaced objects of a draft, with one entry for each model.
    pub(super) fn find(draft: &Draft<'_>, before: &Map) -> Vec<Self> {
        let mut all = Vec::<Self>::new();
        for (zone, model) in draft.displaced_models() {
            let had_model = |object: &Object<'_>| match before.object(object.id()) {
                Some(old) => before.declaration(old.zone().id(), &model.name) == Some(&model),
                None => true,
            };
            let mut objects = Vec::new();
            if let Some(zone) = draft.map().zone(zone) {
                let of_type = zone.objects().filter(|object| *object.type_name() == model.name);
                objects.extend(of_type.filter(had_model).map(|object| object.id()));
            }
            match all.iter_mut().find(|known| known.model == model) {
                Some(known) => known.objects.extend(objects),
                None => all.push(Self { model, objects }),
            }
        }
        all
    }

    /// Whether a warning is the one that tells of these objects.
    pub fn is_told_by(&self, warning: &Warning) -> bool {
        matches!(warning.downcast_ref(), Some(DraftWarning::OtherModel { model, .. }) if *model == self.model)
    }

    /// The name of their type with the lowest number after it that neither the project nor the map uses.
    pub(super) fn free_type_name(&self, level: &Level) -> Name {
        let mut number = 2;
        loop {
            let name = Name::new(&format!("{}{number}", self.model.name));
            if !is_known_type(level, &name) {
                return name;
            }
            number += 1;
        }
    }
}
