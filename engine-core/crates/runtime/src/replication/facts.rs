//! All that every guest must know of a game, wherever they are, and what has changed about it.

use std::collections::{BTreeMap, BTreeSet};

use engine_level::prelude::*;
use engine_map::{Name, ObjectId};

use super::update::{Rules, Update};
use crate::player_id::PlayerId;
use crate::wiring::State;

#[derive(Default)]
pub struct Facts {
    pub rules: Option<Rules>,
    pub players: BTreeMap<PlayerId, String>,
    pub states: BTreeMap<ObjectId, State>,
    pub counts: BTreeMap<Name, f64>,
    pub shared: BTreeMap<String, String>,
    /// The objects whose actors the game has destroyed.
    pub destroyed: BTreeSet<ObjectId>,
}

impl Facts {
    /// The updates that bring a guest who knows `earlier` up to date.
    pub fn changes_since(&self, earlier: &Self) -> Vec<Update> {
        let mut updates = Vec::new();
        if self.rules != earlier.rules {
            updates.extend(self.rules.clone().map(Update::Rules));
        }
        updates.extend(changes(&self.players, &earlier.players).map(|(id, name)| Update::Player(id.number(), name)));
        updates.extend(changes(&self.states, &earlier.states).map(|(id, state)| Update::State(id.number(), state)));
        updates
            .extend(changes(&self.counts, &earlier.counts).map(|(name, count)| Update::Count(name.to_string(), count)));
        updates.extend(changes(&self.shared, &earlier.shared).map(|(key, value)| Update::Shared(key.clone(), value)));
        for id in self.destroyed.symmetric_difference(&earlier.destroyed) {
            updates.push(Update::Destroyed(id.number(), self.destroyed.contains(id)));
        }
        updates
    }
}

/// Each key that is gone or has another value, with the value that it has now.
fn changes<'a, K: Ord, V: Clone + PartialEq>(
    now: &'a BTreeMap<K, V>,
    earlier: &'a BTreeMap<K, V>,
) -> impl Iterator<Item = (&'a K, Option<V>)> {
    let gone = earlier.keys().filter(|key| !now.contains_key(key)).map(|key| (key, None));
    let changed = now.iter().filter(|(key, value)| earlier.get(key) != Some(value));
    gone.chain(changed.map(|(key, value)| (key, Some(value.clone()))))
}
