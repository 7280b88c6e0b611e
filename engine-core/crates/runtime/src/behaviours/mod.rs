//! What the objects of a map do in a game, by name.
//!
//! Each object has a part in the level's logic, which `parts` reads. When a zone comes alive, each object with a
//! behaviour also gets an actor. A game's own entry in [`Behaviours`], or else one of the `stock`, is handed a
//! [`Spawning`] to read the object's properties from, and finishes that actor. `puppet` ties it to its part.

mod parts;
pub mod property;
mod puppet;
mod spawning;
pub mod stock;
mod type_behaviour;
pub mod vocabulary;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use engine_level::Level;
use engine_map::Name;

use crate::wiring::{Circuit, Part};
use crate::world::{ActorBuilder, Authority};
use puppet::Puppet;

pub use parts::{circuit_of, looks_of, stock_cast};
pub use spawning::Spawning;
pub use type_behaviour::{OwnNames, TypeBehaviour};

/// Finishes the actor of an object.
type Factory = Rc<dyn Fn(&Spawning<'_>, ActorBuilder) -> ActorBuilder>;

/// Says which objects become actors of their own, and what those do. All others are scenery.
///
/// The default holds the [stock behaviours](crate::STOCK_BEHAVIOURS).
#[derive(Clone, Default)]
pub struct Behaviours {
    own: BTreeMap<Name, Factory>,
    names: OwnNames,
}

impl Behaviours {
    /// Has `make` finish the actor of each object whose type has this name, or has it as its `behaviour` in
    /// `project.toml`. The type's own name comes first, then its former names. The actor arrives in place, with the
    /// model as its root.
    pub fn register(&mut self, name: &str, make: impl Fn(&Spawning<'_>, ActorBuilder) -> ActorBuilder + 'static) {
        self.own.insert(Name::new(name), Rc::new(make));
        self.names.0.insert(Name::new(name));
    }

    /// The names that a game has registered.
    pub(crate) fn own_names(&self) -> impl Iterator<Item = &Name> {
        self.own.keys()
    }

    /// Has the objects be actors that are so on a host with these names registered, and no others.
    pub(crate) fn like_those_of_host(mut self, names: &[String]) -> Self {
        let mut matched = Self::default();
        for name in names {
            match self.own.remove(&Name::new(name)) {
                Some(make) => matched.register(name, move |spawning, actor| make(spawning, actor)),
                None => matched.register(name, |_, actor| actor),
            }
        }
        matched
    }

    pub(crate) fn of_type(&self, level: &Level, name: &Name) -> TypeBehaviour {
        self.names.of_type(level, name)
    }

    pub(crate) fn circuit(&self, level: &Level) -> Arc<Circuit> {
        circuit_of(level, self.names.clone())
    }

    /// Finishes the actor of a part. `spawning` has the object that it looks and behaves like.
    pub(crate) fn finish(
        &self,
        spawning: &Spawning<'_>,
        part: &Arc<Part>,
        actor: ActorBuilder,
        authority: Authority,
    ) -> ActorBuilder {
        let mut actor = match self.of_type(spawning.level, spawning.object.type_name()) {
            TypeBehaviour::Stock(stock) => (stock.make)(spawning, part, actor),
            TypeBehaviour::Own(name) => self.own[&name](spawning, actor),
            TypeBehaviour::None | TypeBehaviour::Unknown => actor,
        };
        if authority == Authority::Guest && part.is_moved_by_host() {
            actor = actor.without_behaviours();
        }
        Puppet::of(part).into_iter().fold(actor, ActorBuilder::behaviour)
    }
}
