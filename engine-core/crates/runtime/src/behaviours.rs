//! What the objects of a map do in a game, by name.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::Project;
use engine_map::syntax::number;
use engine_map::{Name, Object};

use super::{ActorBuilder, stock};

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
    /// `project.toml`. The type's own name comes first, then its former names. The actor arrives in place, with the
    /// model as its root.
    pub fn register(&mut self, name: &str, make: impl Fn(&Spawning<'_>, ActorBuilder) -> ActorBuilder + 'static) {
        self.0.insert(Name::new(name), Rc::new(make));
    }

    pub(super) fn of_type(&self, level: &Level, name: &Name) -> Option<&Maker> {
        behaviour_names(level, name).into_iter().find_map(|name| self.0.get(&Name::new(name)))
    }
}

/// The names by which a type looks for its behaviour, in order. A game that knows it by a former name still finds it.
/// A stock behaviour's name does not count as a former name, or the type could never be rid of that behaviour.
fn behaviour_names<'a>(level: &'a Level, name: &'a Name) -> Vec<&'a str> {
    let Some(listed) = level.project.object_type(name) else { return vec![name.as_str()] };
    let former = listed.names().skip(1).map(Name::as_str).filter(|former| !stock::is_stock(former));
    std::iter::once(listed.declaration.name.as_str()).chain(former).chain(listed.behaviour.as_deref()).collect()
}

/// What [`Spawning::values`] gives, for any object.
pub(super) fn values_of(project: &Project, object: &Object<'_>, name: &str) -> Option<Vec<String>> {
    let values = match project.object_type(object.type_name()).and_then(|it| it.property(name)) {
        Some(spec) => spec.written(object).or_else(|| Some(vec![spec.default.written(Default::default())])),
        None => object.property(name),
    };
    values.filter(|values| values.iter().any(|value| !value.is_empty()))
}

impl Spawning<'_> {
    /// The values of one of its properties, or else the default that its type has in `project.toml`. A typed
    /// property is found by any of its [names](engine_map::project::PropertySpec::names).
    pub fn values(&self, name: &str) -> Option<Vec<String>> {
        values_of(&self.level.project, &self.object, name)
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
