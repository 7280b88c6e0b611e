//! Objects that an edit has left with another model than their own.

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Declaration, Draft, Map, Name, ObjectId};

use super::Command;

/// Objects that came into a location where their type has another model.
#[derive(Clone, Debug, PartialEq)]
pub struct Displaced {
    pub model: Declaration,
    pub objects: Vec<ObjectId>,
}

impl Displaced {
    pub(super) fn find(draft: &Draft<'_>, before: &Map) -> Vec<Self> {
        let mut all = Vec::<Self>::new();
        for (zone, model) in draft.displaced_models() {
            let had_it = |id| {
                before.object(id).is_none_or(|old| before.declaration(old.zone().id(), &model.name) == Some(&model))
            };
            let objects = draft.map().zone(zone).into_iter().flat_map(|zone| zone.objects());
            let objects =
                objects.filter(|it| *it.type_name() == model.name && had_it(it.id())).map(|it| it.id()).collect();
            match all.iter_mut().find(|known| known.model == model) {
                Some(known) => known.objects.extend::<Vec<_>>(objects),
                None => all.push(Self { model, objects }),
            }
        }
        all
    }

    /// A type name that is free, and the command that gives it to them along with their own model.
    pub fn as_new_type(&self, level: &Level) -> (Name, Command) {
        let is_free = |name: &Name| {
            level.project.object_type(name).is_none()
                && level.map.locations().all().iter().all(|it| it.declaration(name).is_none())
        };
        let name = (2..)
            .map(|number| Name::new(&format!("{}{number}", self.model.name)))
            .find(is_free)
            .unwrap_or(self.model.name.clone());
        let model = Some(Declaration { name: name.clone(), ..self.model.clone() });
        (name.clone(), Command::Replace { targets: self.objects.clone(), type_name: name, model })
    }
}
