//! The latest things that the level's logic did, for a designer to look at.

use std::collections::VecDeque;

use engine_map::{Name, ObjectId};

const MOST_ENTRIES: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub enum Happening {
    Event {
        object: ObjectId,
        event: Name,
    },
    /// A wire, by the name of its property, has reached its target.
    Action {
        source: ObjectId,
        wire: Name,
        target: ObjectId,
        action: Name,
    },
    Warning(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct LogEntry {
    /// The game time.
    pub time: f64,
    pub happening: Happening,
}

#[derive(Default)]
pub struct Log {
    pub entries: VecDeque<LogEntry>,
}

impl Log {
    pub fn add(&mut self, time: f64, happening: Happening) {
        if self.entries.len() == MOST_ENTRIES {
            self.entries.pop_front();
        }
        self.entries.push_back(LogEntry { time, happening });
    }
}
