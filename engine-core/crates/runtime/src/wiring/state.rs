//! What can change about one object in play.

use serde::{Deserialize, Serialize};

/// All of an object's state that decides what can happen next, apart from time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Flags {
    pub is_hidden: bool,
    pub is_disabled: bool,
    /// Whether it was picked up, and has not been spawned since.
    pub is_gone: bool,
    /// Whether it was ever picked up, which is what a lock asks of its key.
    pub was_taken: bool,
    pub is_locked: bool,
    /// Whether its lock has taken what it needs, and so asks no more.
    pub is_paid: bool,
    /// Whether it is open, pulled, pressed or at its far end, or on its way to that.
    pub is_on: bool,
    pub is_moving: bool,
    /// Whether it goes on by itself, as a timer or a patrol does.
    pub is_running: bool,
    /// Whether its lights are on, once a wire has switched them.
    pub is_lit: Option<bool>,
}

impl Flags {
    pub fn is_there(&self) -> bool {
        !self.is_hidden && !self.is_gone
    }

    /// Whether it notices the player.
    pub fn is_active(&self) -> bool {
        self.is_there() && !self.is_disabled
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub flags: Flags,
    /// How far on it was when it began to move, from 0 to 1, and the time then.
    pub(crate) departure: (f64, f64),
}

impl State {
    /// How far it is between off and on, from 0 to 1, where the whole way takes some seconds. This follows from the
    /// time alone, so it needs no update.
    pub fn progress(&self, time: f64, travel_time: f64) -> f64 {
        let Flags { is_on, is_moving, .. } = self.flags;
        if !is_moving {
            return f64::from(is_on);
        }
        let (from, since) = self.departure;
        let gone = (time - since) / travel_time;
        (if is_on { from + gone } else { from - gone }).clamp(0.0, 1.0)
    }
}
