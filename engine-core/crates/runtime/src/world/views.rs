//! What a world is like from each location that has a player in it.
//!
//! Locations may lie in the same place. When players are in several, the world has the actors of them all, and a
//! [`View`] says which are part of it for those in one. Whatever asks about ground or solids gets the `current` view's.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_map::ZoneId;
use foldhash::{HashMap, HashSet};
use glam::DVec3;

use super::actor_id::ActorId;
use crate::volume::BoxIndex;
use crate::wiring::Part;

#[derive(Default)]
pub struct View {
    /// The zones that are only shown for the sake of players elsewhere.
    pub foreign_zones: HashSet<ZoneId>,
    /// Actors that are there again, so far away, because the world wraps around.
    pub(super) wrapped_actors: Vec<(ActorId, DVec3)>,
    /// Each distance by which the world wraps around, once.
    pub(super) wrap_shifts: Vec<DVec3>,
    /// The parts that notice players and have no actor. An idle one costs nothing.
    pub volumes: BoxIndex<Arc<Part>>,
}

impl View {
    /// Whether the actors of a zone are part of it. Those of no zone are part of every view.
    pub fn has(&self, zone: Option<ZoneId>) -> bool {
        self.foreign_zones.is_empty() || zone.is_none_or(|zone| !self.foreign_zones.contains(&zone))
    }

    /// Sets which actors are there again because the world wraps around, each with how far away.
    pub fn set_wrapped_actors(&mut self, wrapped: impl Iterator<Item = (ActorId, DVec3)>) {
        self.wrapped_actors = wrapped.collect();
        self.wrap_shifts = self.wrapped_actors.iter().map(|(_, shift)| *shift).collect();
        self.wrap_shifts.dedup();
    }
}

#[derive(Default)]
pub struct Views {
    /// The views, by the index of their location.
    pub all: BTreeMap<usize, View>,
    /// The location of each loaded zone. It is empty while all players are in one.
    pub locations: HashMap<ZoneId, usize>,
    /// The location of the player or the actor that is being moved, and otherwise that of the world's own player.
    pub current: usize,
    /// The view of a world that has no level.
    plain: View,
}

impl Views {
    pub fn of(&self, location: usize) -> &View {
        self.all.get(&location).unwrap_or(&self.plain)
    }

    pub fn current(&self) -> &View {
        self.of(self.current)
    }

    /// The location of a zone's actors, if that sets them apart from any player.
    pub fn location_of(&self, zone: Option<ZoneId>) -> Option<usize> {
        if self.locations.is_empty() { None } else { self.locations.get(&zone?).copied() }
    }
}
