//! What the objects of a map do in a game, by name.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::{ActorBuilder, stock};
use crate::level::Level;
use crate::map::{Name, Object};
use crate::syntax::number;

type Maker = Rc<dyn Fn(&Spawning<'_>, ActorBuilder) -> ActorBuilder>;

/// Says which objects become actors of their own, and what those do. All others are scenery.
///
/// The default holds the [stock behaviours](super::STOCK_BEHAVIOURS).
#[derive(Clone)]
pub struct Behaviours(BTreeMap<Name, Maker>);

/// An object of the map that is coming alive.
#[non_exhaustive]
pub struct Spawning<'a> {
    /// The object.
    pub object: Object<'a>,
    /// The map that it is in.
    pub level: &'a Level,
    pub(super) warnings: RefCell<Vec<String>>,
}

impl Default for Behaviours {
    fn default() -> Self {
        let mut behaviours = Self(BTreeMap::new());
        stock::register(&mut behaviours);
        behaviours
    }
}

impl Behaviours {
    /// Has `make` finish the actor of each object whose type has this name, or has it as its `behaviour` in
    /// `project.toml`. The type's own name comes first. The actor arrives in place, with the model as its root.
    ///
    /// ```
    /// use engine_core::runtime::{ActorId, Behaviours, World};
    ///
    /// Behaviours::default().register("balloon", |spawning, actor| {
    ///     let speed = spawning.number("Speed").unwrap_or(1.0);
    ///     actor.behaviour(move |me: ActorId, world: &mut World, seconds: f64| {
    ///         if let Some(balloon) = world.actor_mut(me) {
    ///             balloon.pose.location.y += speed * seconds;
    ///         }
    ///     })
    /// });
    /// ```
    pub fn register(&mut self, name: &str, make: impl Fn(&Spawning<'_>, ActorBuilder) -> ActorBuilder + 'static) {
        self.0.insert(Name::new(name), Rc::new(make));
    }

    pub(super) fn of_type(&self, level: &Level, name: &Name) -> Option<&Maker> {
        self.0.get(name).or_else(|| self.0.get(&Name::new(level.project.object_type(name)?.behaviour.as_ref()?)))
    }
}

impl Spawning<'_> {
    /// The values of one of its properties, or else the default that its type has in `project.toml`.
    pub fn values(&self, name: &str) -> Option<Vec<String>> {
        let default = || {
            let spec = self.level.project.object_type(self.object.type_name())?.property(name)?;
            Some(vec![spec.default.written(Default::default())])
        };
        self.object.property(name).or_else(default).filter(|values| values.iter().any(|value| !value.is_empty()))
    }

    /// A property's [values](Spawning::values) as numbers. Any that is not one gives a warning, and `None`.
    pub fn numbers(&self, name: &str) -> Option<Vec<f64>> {
        let numbers: Option<_> = self.values(name)?.iter().map(|value| number::parse(value)).collect();
        numbers.or_else(|| {
            self.warn(&format!("its {name} is not a number"));
            None
        })
    }

    /// The first of a property's [numbers](Spawning::numbers).
    pub fn number(&self, name: &str) -> Option<f64> {
        self.numbers(name)?.first().copied()
    }

    /// Says what is wrong with the object, as an [`Event::Warning`](super::Event::Warning).
    pub fn warn(&self, cause: &str) {
        let object = &self.object;
        self.warnings.borrow_mut().push(format!(
            "the {} at index {} of {}: {cause}",
            object.type_name(),
            object.index(),
            object.zone().title()
        ));
    }
}
