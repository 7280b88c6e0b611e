//! The ways that patrols ask for. `Play` answers a few in each step, so that many who ask at once stall nothing.

use std::collections::{BTreeMap, VecDeque};

use glam::{DVec2, DVec3};

use super::actor_id::ActorId;
use crate::wiring::Mark;

/// The end of a straight stretch of a way.
pub struct Corner {
    pub at: DVec3,
    /// Whether the stretch is on the ground itself, and so follows its heights.
    pub is_on_ground: bool,
    /// What the stretch depends on.
    pub marks: Vec<Mark>,
}

pub enum Way {
    /// It stands on nothing that can be walked on, as a bird or a boat does, and so goes straight.
    Straight,
    Along {
        /// The height of what it stands on.
        floor: f64,
        corners: Vec<Corner>,
        /// Whether it ends where it was asked to, and not merely as near as can be.
        arrives: bool,
    },
}

#[derive(Default)]
pub struct Ways {
    /// Who has asked, with where from and where to.
    pub asked: VecDeque<(ActorId, DVec3, DVec2)>,
    /// It holds `None` for those who are still waiting.
    pub answers: BTreeMap<ActorId, Option<Way>>,
}

impl Ways {
    /// The way from a point to an X and Z, once it has been found. The first call asks for it.
    pub fn take(&mut self, me: ActorId, from: DVec3, to: DVec2) -> Option<Way> {
        match self.answers.get(&me) {
            Some(Some(_)) => return self.answers.remove(&me)?,
            Some(None) => {}
            None => {
                self.answers.insert(me, None);
                self.asked.push_back((me, from, to));
            }
        }
        None
    }
}
