//! The properties that stock behaviours read, each described once for play, the inspector and the checks.

use engine_level::prelude::*;
use engine_map::project::{PropertyKind, PropertySpec, PropertyValue};
use engine_map::{Object, Uid};

use super::spawning::Spawning;

#[derive(Clone, Copy)]
pub struct StockProperty {
    pub name: &'static str,
    /// What it means, as a tooltip says it.
    pub hint: &'static str,
    kind: Kind,
}

/// A kind of value, with its default.
#[derive(Clone, Copy)]
enum Kind {
    Number(f64, [f64; 2]),
    Flag(bool),
    Text(&'static str),
    /// The first is the default.
    Choice(&'static [&'static str]),
    Object,
}

/// The limits of a number that may be anything within reason.
pub const ANY: [f64; 2] = [-1e9, 1e9];
pub const NOT_NEGATIVE: [f64; 2] = [0.0, 1e9];
/// The limits of a time that must pass, or the game could stand still.
pub const SECONDS: [f64; 2] = [0.05, 86_400.0];

impl StockProperty {
    pub const fn number(name: &'static str, default: f64, limits: [f64; 2], hint: &'static str) -> Self {
        Self { name, hint, kind: Kind::Number(default, limits) }
    }

    pub const fn flag(name: &'static str, default: bool, hint: &'static str) -> Self {
        Self { name, hint, kind: Kind::Flag(default) }
    }

    pub const fn text(name: &'static str, default: &'static str, hint: &'static str) -> Self {
        Self { name, hint, kind: Kind::Text(default) }
    }

    pub const fn choice(name: &'static str, choices: &'static [&'static str], hint: &'static str) -> Self {
        Self { name, hint, kind: Kind::Choice(choices) }
    }

    pub const fn object(name: &'static str, hint: &'static str) -> Self {
        Self { name, hint, kind: Kind::Object }
    }

    /// The same property as a type's in `project.toml` is described.
    pub fn spec(&self) -> PropertySpec {
        let text = |text: &str| PropertyValue::Text(text.to_owned());
        let (kind, default) = match self.kind {
            Kind::Number(default, [min, max]) => {
                let [min, max] = [min, max].map(|limit| Some(limit).filter(|limit| limit.abs() < ANY[1]));
                (PropertyKind::Number { min, max }, PropertyValue::Number(default))
            }
            Kind::Flag(default) => (PropertyKind::Flag, PropertyValue::Flag(default)),
            Kind::Text(default) => (PropertyKind::Text, text(default)),
            Kind::Choice(choices) => {
                (PropertyKind::Choice(choices.iter().map(|own| (*own).to_owned()).collect()), text(choices[0]))
            }
            Kind::Object => (PropertyKind::Object, text("")),
        };
        let mut spec = PropertySpec::new(self.name.to_owned(), kind);
        spec.default = default;
        spec
    }

    /// Its number, within its limits.
    pub(crate) fn amount(&self, spawning: &Spawning<'_>) -> f64 {
        let Kind::Number(default, [min, max]) = self.kind else { return 0.0 };
        spawning.number(self.name).unwrap_or(default).clamp(min, max)
    }

    pub(crate) fn is_set(&self, spawning: &Spawning<'_>) -> bool {
        self.value(spawning) == PropertyValue::Flag(true)
    }

    /// Its text, or its choice in lower case. Text with semicolons in it need not have been put in quotes.
    pub(crate) fn words(&self, spawning: &Spawning<'_>) -> String {
        if let Kind::Text(default) = self.kind {
            return spawning.values(self.name).map_or(default.to_owned(), |values| values.join("; "));
        }
        if let PropertyValue::Text(text) = self.value(spawning) { text } else { String::new() }
    }

    /// The id that it holds. Any other value may be a game's own, and is passed over.
    pub(crate) fn uid(&self, spawning: &Spawning<'_>) -> Option<Uid> {
        Uid::parse(spawning.values(self.name)?.first()?)
    }

    pub(crate) fn target<'a>(&self, spawning: &Spawning<'a>) -> Option<Object<'a>> {
        spawning.reference(self.name)
    }

    fn value(&self, spawning: &Spawning<'_>) -> PropertyValue {
        let spec = self.spec();
        let Some(values) = spawning.values(self.name) else { return spec.default };
        spec.read(&values).unwrap_or_else(|rule| {
            spawning.warn(&format!("its {} {rule}", self.name));
            spec.default
        })
    }
}
