//! What the objects of a map do in a game, by name.
//!
//! When a zone comes alive, each object whose type has an entry in [`Behaviours`] gets an actor of its own. That entry
//! is handed a [`Spawning`], to read the object's properties from, and finishes the actor. `stock` has the entries that
//! every game starts with.

mod spawning;
pub mod stock;

use std::collections::BTreeMap;
use std::rc::Rc;

use engine_level::Level;
use engine_map::Name;

use crate::world::ActorBuilder;

pub use spawning::Spawning;

/// Finishes the actor of an object.
type Factory = Rc<dyn Fn(&Spawning<'_>, ActorBuilder) -> ActorBuilder>;

/// Says which objects become actors of their own, and what those do. All others are scenery.
///
/// The default holds the [stock behaviours](crate::STOCK_BEHAVIOURS).
#[derive(Clone)]
pub struct Behaviours(BTreeMap<Name, Factory>);

impl Default for Behaviours {
    fn default() -> Self {
        let mut behaviours = Self(BTreeMap::new());
        for stock in stock::ALL {
            behaviours.register(stock.name, stock.make);
        }
        behaviours
    }
}

impl Behaviours {
    /// Has `make` finish the actor of each object whose type has this name, or has it as its `behaviour` in
    /// `project.toml`. The type's own name comes first, then its former names. The actor arrives in place, with the
    /// model as its root.
    pub fn register(&mut self, name: &str, make: impl Fn(&Spawning<'_>, ActorBuilder) -> ActorBuilder + 'static) {
        self.0.insert(Name::new(name), Rc::new(make));
    }

    /// What finishes the actors of a type, or `None` if its objects are scenery.
    pub(crate) fn of_type(&self, level: &Level, name: &Name) -> Option<&Factory> {
        behaviour_names(level, name).into_iter().find_map(|name| self.0.get(&Name::new(name)))
    }
}

/// The names by which a type looks for its behaviour, in order. A game that knows it by a former name still finds it.
/// A stock behaviour's name does not count as a former name, or the type could never be rid of that behaviour.
fn behaviour_names<'a>(level: &'a Level, name: &'a Name) -> Vec<&'a str> {
    let Some(listed) = level.project.object_type(name) else { return vec![name.as_str()] };
    let mut names = vec![listed.declaration.name.as_str()];
    names.extend(listed.names().skip(1).map(Name::as_str).filter(|former| !stock::is_stock(former)));
    names.extend(listed.behaviour.as_deref());
    names
}
