//! What a behaviour is told about the object that it is made for.

use std::cell::RefCell;

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::Project;
use engine_map::syntax::number;
use engine_map::{Object, Uid};

/// An object of the map that is coming alive.
#[non_exhaustive]
pub struct Spawning<'a> {
    /// The object.
    pub object: Object<'a>,
    /// The map that it is in.
    pub level: &'a Level,
    warnings: RefCell<Vec<String>>,
}

impl<'a> Spawning<'a> {
    pub(crate) fn new(object: Object<'a>, level: &'a Level) -> Self {
        Self { object, level, warnings: RefCell::default() }
    }

    /// What [`Spawning::warn`] has been told.
    pub(crate) fn into_warnings(self) -> Vec<String> {
        self.warnings.into_inner()
    }

    /// The object whose id one of its properties holds. An id that nothing has gives a warning, and `None`.
    pub fn reference(&self, name: &str) -> Option<Object<'a>> {
        let uid = Uid::parse(self.values(name)?.first()?)?;
        let holder = self.level.map.holder(&uid);
        if holder.is_none() {
            self.warn(&format!("its {name} is {uid}, but nothing in play has that id"));
        }
        holder
    }
}

impl Spawning<'_> {
    /// The values of one of its properties, or else the default that its type has in `project.toml`. A typed
    /// property is found by any of its [names](engine_map::project::PropertySpec::names).
    pub fn values(&self, name: &str) -> Option<Vec<String>> {
        property_values(&self.level.project, &self.object, name)
    }

    /// A property's [values](Spawning::values) as numbers. Any that is not one gives a warning, and `None`.
    pub fn numbers(&self, name: &str) -> Option<Vec<f64>> {
        let numbers: Option<Vec<f64>> = self.values(name)?.iter().map(|value| number::parse(value)).collect();
        if numbers.is_none() {
            self.warn(&format!("its {name} is not a number"));
        }
        numbers
    }

    /// The first of a property's [numbers](Spawning::numbers).
    pub fn number(&self, name: &str) -> Option<f64> {
        self.numbers(name)?.first().copied()
    }

    /// Says what is wrong with the object, as an [`Event::Warning`](crate::Event::Warning).
    pub fn warn(&self, cause: &str) {
        let object = &self.object;
        let text =
            format!("the {} at index {} of {}: {cause}", object.type_name(), object.index(), object.zone().title());
        self.warnings.borrow_mut().push(text);
    }
}

/// What [`Spawning::values`] gives, for any object.
pub fn property_values(project: &Project, object: &Object<'_>, name: &str) -> Option<Vec<String>> {
    let values = match project.object_type(object.type_name()).and_then(|listed| listed.property(name)) {
        Some(spec) => spec.written(object).unwrap_or_else(|| vec![spec.default.written(Default::default())]),
        None => object.property(name)?,
    };
    if values.iter().all(String::is_empty) { None } else { Some(values) }
}
