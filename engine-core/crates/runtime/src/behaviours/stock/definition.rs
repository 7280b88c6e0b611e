//! What a stock behaviour consists of.

use crate::behaviours::property::StockProperty;
use crate::behaviours::spawning::Spawning;
use crate::wiring::{Connections, Part};
use crate::world::ActorBuilder;

pub struct Stock {
    /// What `project.toml` calls it, and for some also the name of a built-in type.
    pub name: &'static str,
    /// The likeliest comes first, here and among the actions.
    pub events: &'static [&'static str],
    pub actions: &'static [&'static str],
    pub properties: &'static [StockProperty],
    /// Whether a type has it merely by being named after it. That holds for few, or a kit's `sign` would be read and
    /// its kitchen `counter` would count.
    pub goes_by_name: bool,
    /// Whether it does something, or watches a count, from the start of play, wherever the player is.
    pub starts_by_itself: bool,
    /// Fills in the part of an object that has it.
    pub read: fn(&Spawning<'_>, &Connections, &mut Part),
    /// Finishes that object's actor. Noticing the player and moving between two ends need nothing here.
    pub make: fn(&Spawning<'_>, &Part, ActorBuilder) -> ActorBuilder,
}

impl Stock {
    /// One that does nothing, to fill the rest of another from.
    pub const fn named(name: &'static str) -> Self {
        Self {
            name,
            events: &[],
            actions: &[],
            properties: &[],
            goes_by_name: false,
            starts_by_itself: false,
            read: |_, _, _| {},
            make: |_, _, actor| actor,
        }
    }
}
