//! The relaxed search: what the player could come to if nothing ever shut again.
//!
//! This takes no account of order, so it is quick however many levers there are. What it does not come to is sure to be
//! out of reach, even where the search has had to stop short.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use engine_level::prelude::*;
use engine_map::wire::Comparison;
use engine_map::{Name, ObjectId};

use super::setting::Setting;
use crate::navigation::{NavMesh, Spot};
use crate::wiring::{Connection, Logic, Mark, Part, Role, signals};

pub struct RelaxedSearch<'a> {
    setting: &'a Setting,
    mesh: &'a NavMesh,
    at_start: Logic,
    regions: BTreeSet<usize>,
    /// What the player could touch or use.
    pub reached: BTreeSet<ObjectId>,
    /// What could do anything, whether for the player, for a wire or by itself.
    live: BTreeSet<ObjectId>,
    /// What wires could tell each object to do.
    told: BTreeSet<(ObjectId, &'a str)>,
    /// The most that could be had of each count.
    supply: BTreeMap<Name, f64>,
    /// Whether a game's own behaviours and the timing of patrols are taken to do whatever would help.
    trusts_the_unknown: bool,
}

impl<'a> RelaxedSearch<'a> {
    pub fn of(setting: &'a Setting, mesh: &'a NavMesh, trusts_the_unknown: bool) -> Self {
        let circuit = &setting.circuit;
        let runs = |part: &&Arc<Part>| match part.role {
            Role::Own | Role::Patrol => trusts_the_unknown,
            _ => part.initial.is_running,
        };
        let mut search = Self {
            setting,
            mesh,
            at_start: Logic::start(circuit.clone(), setting.relevance.connections.clone()),
            regions: BTreeSet::new(),
            reached: BTreeSet::new(),
            live: setting.parts.iter().filter(runs).map(|part| part.id).collect(),
            told: BTreeSet::new(),
            supply: BTreeMap::new(),
            trusts_the_unknown,
        };
        search.enter(&setting.start);
        let size = |search: &Self| (search.regions.len(), search.reached.len(), search.live.len(), search.told.len());
        loop {
            let before = size(&search);
            search.roam();
            search.count_and_ride();
            search.follow_wires();
            if size(&search) == before {
                return search;
            }
        }
    }

    /// Whether the player could come to something that is sought, and for a goal, finish there.
    pub fn has(&self, object: ObjectId) -> bool {
        let is_goal = self.setting.goals.contains(&object);
        if is_goal { self.live.contains(&object) } else { self.reached.contains(&object) }
    }

    fn enter(&mut self, spots: &[Spot]) {
        self.regions.extend(spots.iter().filter_map(|spot| self.setting.region_of(self.mesh, spot.poly)));
    }

    fn is_told(&self, object: ObjectId, actions: &[&str]) -> bool {
        actions.iter().any(|action| self.told.contains(&(object, action)))
    }

    fn could_allow(&self, mark: &Mark) -> bool {
        self.setting.allows(&self.at_start, mark)
            || self.live.contains(&mark.object)
            || self.is_told(mark.object, &signals::OF_VISIBLE)
    }

    fn roam(&mut self) {
        let all = &self.setting.regions.all;
        let mut waiting: Vec<_> = self.regions.iter().copied().collect();
        while let Some(index) = waiting.pop() {
            let mut marks: Vec<_> = all[index].all_marks().collect();
            for edge in &all[index].edges {
                if edge.marks.iter().chain(&all[edge.to].marks).all(|mark| self.could_allow(mark)) {
                    marks.extend(&edge.marks);
                    if self.regions.insert(edge.to) {
                        waiting.push(edge.to);
                    }
                }
            }
            for mark in marks {
                let is_mover = || self.setting.has_role(mark.object, |role| *role == Role::Mover);
                let is_wired = || self.setting.circuit.connections.has_output(mark.object, &["boarded", "left"]);
                if !mark.is_obstacle() || (is_mover() && is_wired()) {
                    self.touch(mark.object);
                }
            }
        }
    }

    fn touch(&mut self, object: ObjectId) {
        let Some(part) = self.setting.circuit.part(object) else { return };
        let is_there = !part.initial.is_hidden || self.is_told(object, &[signals::SHOW, signals::SPAWN]);
        if is_there && (!part.initial.is_disabled || self.is_told(object, &[signals::ENABLE])) {
            self.reached.insert(object);
            self.wake(&part);
        }
    }

    /// Has a part do all that it can, if its lock could be opened.
    fn wake(&mut self, part: &Part) {
        let has_key =
            part.lock.key.as_ref().is_none_or(|key| key.object.is_some_and(|own| self.reached.contains(&own)));
        let has_enough = part.lock.needs.as_ref().is_none_or(|(count, amount)| self.supply_of(count) >= *amount);
        let is_unlocked = !part.initial.is_locked || self.is_told(part.id, &["unlock"]);
        if has_key && has_enough && is_unlocked && self.live.insert(part.id) {
            self.enter(self.setting.flood.arrivals.get(&part.id).map_or(&[], Vec::as_slice));
        }
    }

    fn supply_of(&self, count: &Name) -> f64 {
        let count = self.setting.circuit.level.project.current_name(count);
        // A count that nothing in the level gives may be one that a game keeps for itself.
        let has_own = || self.trusts_the_unknown && self.setting.parts.iter().any(|part| part.role == Role::Own);
        self.supply.get(count).copied().unwrap_or_else(|| if has_own() { f64::INFINITY } else { 0.0 })
    }

    fn count_and_ride(&mut self) {
        self.supply.clear();
        for part in &self.setting.parts {
            let (count, amount) = match &part.role {
                Role::PickUp { count, .. } if !self.reached.contains(&part.id) => (count, 0.0),
                Role::PickUp { count, .. } if self.is_told(part.id, &[signals::SPAWN]) => (count, f64::INFINITY),
                Role::PickUp { count, worth } => (count, worth.max(0.0)),
                Role::Counter { count, .. } if self.is_told(part.id, &["add", "subtract", "set"]) => {
                    (count, f64::INFINITY)
                }
                _ => continue,
            };
            *self.supply.entry(count.clone()).or_default() += amount;
        }
        for part in &self.setting.parts {
            let decks = [false, true].into_iter().filter_map(|end| self.setting.flood.decks.get(&(part.id, end)));
            let is_entered = |spot: &Spot| {
                self.setting.region_of(self.mesh, spot.poly).is_some_and(|own| self.regions.contains(&own))
            };
            match &part.role {
                Role::Counter { count, .. } if self.supply_of(count) > 0.0 => self.wake(part),
                Role::Mover if self.live.contains(&part.id) && decks.clone().flatten().any(is_entered) => {
                    decks.for_each(|spots| self.enter(spots));
                }
                _ => {}
            }
        }
    }

    fn follow_wires(&mut self) {
        for connection in self.setting.relevance.connections.all() {
            if !self.could_fire(connection) {
                continue;
            }
            let action = connection.wire.action.folded();
            for part in connection.receivers.iter().filter_map(|id| self.setting.circuit.part(*id)) {
                self.told.insert((part.id, action));
                let only_readies =
                    signals::OF_VISIBLE.contains(&action) || [signals::ENABLE, "unlock", "lock"].contains(&action);
                if !only_readies {
                    self.wake(&part);
                }
            }
        }
    }

    fn could_fire(&self, connection: &Connection) -> bool {
        let could_hold = connection.wire.options.condition.as_ref().is_none_or(|own| match own.comparison {
            Comparison::AtLeast | Comparison::Above => own.holds_for(self.supply_of(&own.count)),
            Comparison::Equal => self.supply_of(&own.count) >= own.amount,
            Comparison::AtMost | Comparison::Below | Comparison::Unequal => true,
        });
        // A lock that refuses, or a hazard that kills, fires for a player who gets no further.
        let is_a_setback = matches!(connection.wire.event.folded(), "refused" | "killed");
        could_hold && (is_a_setback || self.live.contains(&connection.source))
    }
}
