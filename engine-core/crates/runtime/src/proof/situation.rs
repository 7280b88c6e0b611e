//! One moment of a game as the proof has it, and the moves that lead from one to the next.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use engine_map::{Name, ObjectId};

use super::setting::Setting;
use crate::navigation::Spot;
use crate::wiring::{Logic, Pending};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    /// Take the edge of the region with this index.
    Go(usize),
    /// Take, touch or use the content of the region with this index.
    Visit(usize),
    /// Ride a shuttling lift to its other end.
    Ride(ObjectId, bool),
    /// Wait for the next thing that is due.
    Wait,
    /// Walk into a hazard beside the region.
    Die(ObjectId),
}

/// What happens to the player after a move, and is no move of theirs.
#[derive(Clone, Copy, Debug)]
pub enum Consequence {
    Waited(f64),
    Sent(ObjectId, Spot),
    Carried {
        mover: ObjectId,
        end: bool,
        to: Spot,
    },
    Fell(Spot),
    /// They die, and come back here.
    Died(Spot),
    Finished(ObjectId),
}

/// What has been seen to happen in any situation.
#[derive(Default)]
pub struct Record {
    pub reached: BTreeSet<ObjectId>,
    pub finished: BTreeSet<ObjectId>,
    pub events: BTreeSet<(ObjectId, Name)>,
    /// The wires that have arrived, by their sources and names.
    pub delivered: BTreeSet<(ObjectId, Name)>,
    /// The most that the player has had of each count.
    pub most: BTreeMap<Name, f64>,
    pub warnings: BTreeSet<String>,
    /// What has happened since this was last cleared.
    pub consequences: Vec<Consequence>,
}

#[derive(Clone)]
pub struct Situation {
    pub region: usize,
    pub spot: Spot,
    pub logic: Rc<Logic>,
    /// Where the player would come back, if not at the start.
    pub checkpoint: Option<ObjectId>,
    /// A hash of the checkpoint, and of all in the logic that matters.
    pub key: u64,
    pub is_finished: bool,
}

impl Situation {
    /// Whether anything is still to come, so that it matters how long a move takes.
    pub fn is_timed(&self) -> bool {
        self.logic.pending().next().is_some()
    }

    /// The most firings that any one wire has on the way.
    pub fn backlog(&self) -> usize {
        let mut firings = BTreeMap::new();
        for (_, pending) in self.logic.pending() {
            if let Pending::Wire(wire) = pending {
                *firings.entry((wire.source, &wire.name)).or_insert(0) += 1;
            }
        }
        firings.into_values().max().unwrap_or(0)
    }
}

/// The [key](Situation::key) of a situation. Two with one key and one region have the same future, but for small
/// differences in what is due when.
pub fn key_of(setting: &Setting, logic: &Logic, checkpoint: Option<ObjectId>) -> u64 {
    let mut hasher = DefaultHasher::new();
    checkpoint.hash(&mut hasher);
    for (id, flags) in logic.changed() {
        if setting.circuit.part(id).is_some_and(|part| part.initial != flags) {
            (id, flags).hash(&mut hasher);
        }
    }
    for (name, demand) in &setting.relevance.counts {
        logic.count(name).min(demand.enough).to_bits().hash(&mut hasher);
    }
    for wire in logic.spent() {
        wire.hash(&mut hasher);
    }
    for (seconds, pending) in logic.pending() {
        // A second more or less matters when few are left, and not when many are.
        (((1.0 + seconds).log2() * 4.0) as u32).hash(&mut hasher);
        match pending {
            Pending::Wire(wire) => (wire.source, &wire.name).hash(&mut hasher),
            Pending::Alarm(id, alarm) => (id, alarm).hash(&mut hasher),
        }
    }
    logic.touched().hash(&mut hasher);
    hasher.finish()
}
