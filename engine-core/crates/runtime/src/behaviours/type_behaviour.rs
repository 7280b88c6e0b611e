//! Which behaviour a type has.

use std::collections::BTreeSet;

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Name;

use super::stock::{self, Stock};

pub enum TypeBehaviour {
    /// Its objects are scenery.
    None,
    Stock(&'static Stock),
    /// The one that the game has registered under this name.
    Own(Name),
    /// The project says that a game does something with it, and this program does not know what.
    Unknown,
}

/// The names that a game has registered. The editor and the proof have none.
#[derive(Clone, Default)]
pub struct OwnNames(pub(super) BTreeSet<Name>);

impl OwnNames {
    /// A type looks for its behaviour by its name, then by its former names, and then by its `behaviour`.
    pub fn of_type(&self, level: &Level, name: &Name) -> TypeBehaviour {
        let own = |name: &Name| self.0.get(name).cloned().map(TypeBehaviour::Own);
        let current = level.project.current_name(name);
        let is_built_in = level.map.is_built_in(&level.project, name);
        let by_name = if is_built_in { stock::named(name.as_str()) } else { stock::by_type_name(current.as_str()) };
        if let Some(found) = own(current).or(by_name.map(TypeBehaviour::Stock)) {
            return found;
        }
        let Some(listed) = level.project.object_type(name) else { return TypeBehaviour::None };
        // A stock behaviour's name does not count as a former name, or the type could never be rid of that behaviour.
        let mut former_names = listed.names().skip(1).filter(|former| stock::by_type_name(former.as_str()).is_none());
        if let Some(found) = former_names.find_map(own) {
            return found;
        }
        match listed.behaviour.as_deref() {
            Some(behaviour) => {
                let stock = || stock::named(behaviour).map(TypeBehaviour::Stock);
                own(&Name::new(behaviour)).or_else(stock).unwrap_or(TypeBehaviour::Unknown)
            }
            None if listed.events.is_empty() && listed.actions.is_empty() => TypeBehaviour::None,
            None => TypeBehaviour::Unknown,
        }
    }
}
