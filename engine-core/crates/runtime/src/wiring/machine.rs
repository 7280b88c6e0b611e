//! All that changes as a level's logic runs, and the view of it that one device is given.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_map::project::Project;
use engine_map::{Name, ObjectId};

use super::connections::Connection;
use super::effect::{Effect, Instigator};
use super::state::{Flags, State};

/// The queue counts time in whole parts of a second, so that what is due together keeps its order.
const TICKS_A_SECOND: f64 = 1e6;

/// When something is due, and then how many things were queued before it.
pub(super) type Due = (u64, u64);

/// Why an object wants to be woken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Alarm {
    /// It will have come to the end of its move.
    Arrival,
    /// It will have waited long enough.
    Wait,
}

/// How the player stands to something that notices them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    Enter,
    /// They were put there at once, as by a teleport.
    Appear,
    Stay,
    Leave,
}

#[derive(Clone)]
pub enum Pending {
    Wire(Arc<Connection>),
    Alarm(ObjectId, Alarm),
}

#[derive(Clone, Default)]
pub(super) struct Machine {
    pub time: f64,
    /// Those of the objects that have changed since the start.
    pub states: BTreeMap<ObjectId, State>,
    pub counts: BTreeMap<Name, f64>,
    /// Says which names count as one, because a type was renamed.
    pub project: Arc<Project>,
    pub queue: BTreeMap<Due, (Pending, Instigator)>,
    /// Where each object's alarm is in the queue. It has at most one.
    pub alarms: BTreeMap<ObjectId, Due>,
    queued_ever: u64,
    /// The events whose wires have yet to be looked at.
    pub events: Vec<(ObjectId, Name, Instigator)>,
    /// The counts whose counters have yet to be told.
    pub changed_counts: Vec<Name>,
    pub effects: Vec<(Effect, Instigator)>,
    /// Who set off what is being carried out now.
    pub instigator: Instigator,
}

pub(super) fn ticks(seconds: f64) -> u64 {
    (seconds * TICKS_A_SECOND).round() as u64
}

pub(super) fn seconds(ticks: u64) -> f64 {
    ticks as f64 / TICKS_A_SECOND
}

impl Machine {
    pub fn enqueue(&mut self, delay: f64, pending: Pending) -> Due {
        self.queued_ever += 1;
        let due = (ticks(self.time + delay), self.queued_ever);
        let instigator = match pending {
            Pending::Wire(_) => self.instigator,
            Pending::Alarm(..) => None,
        };
        self.queue.insert(due, (pending, instigator));
        due
    }

    pub fn cause(&mut self, effect: Effect) {
        self.effects.push((effect, self.instigator));
    }

    pub fn cancel_alarm(&mut self, object: ObjectId) {
        if let Some(due) = self.alarms.remove(&object) {
            self.queue.remove(&due);
        }
    }

    pub fn count(&self, name: &Name) -> f64 {
        self.counts.get(self.project.current_name(name)).copied().unwrap_or(0.0)
    }

    pub fn set_count(&mut self, name: &Name, value: f64) {
        let name = self.project.current_name(name).clone();
        if self.counts.insert(name.clone(), value).unwrap_or(0.0) != value && !self.changed_counts.contains(&name) {
            self.changed_counts.push(name);
        }
    }
}

/// What a device can see and do while it answers something.
pub struct Context<'a> {
    pub me: ObjectId,
    pub flags: Flags,
    pub(super) departure: (f64, f64),
    pub(super) machine: &'a mut Machine,
}

impl Context<'_> {
    /// Has one of its events happen, unless it is disabled.
    pub fn fire(&mut self, event: &str) {
        if !self.flags.is_disabled {
            self.machine.events.push((self.me, Name::new(event), self.machine.instigator));
        }
    }

    pub fn cause(&mut self, effect: Effect) {
        self.machine.cause(effect);
    }

    /// Has all that it does from here on be for every player, and not only for the one who set it off.
    pub fn address_everyone(&mut self) {
        self.machine.instigator = None;
    }

    pub fn count(&self, name: &Name) -> f64 {
        self.machine.count(name)
    }

    pub fn set_count(&mut self, name: &Name, value: f64) {
        self.machine.set_count(name, value);
    }

    pub fn was_taken(&self, object: ObjectId) -> bool {
        self.machine.states.get(&object).is_some_and(|state| state.flags.was_taken)
    }

    /// Has it woken after some seconds, in place of any alarm that it has.
    pub fn set_alarm(&mut self, seconds: f64, alarm: Alarm) {
        self.cancel_alarm();
        let due = self.machine.enqueue(seconds, Pending::Alarm(self.me, alarm));
        self.machine.alarms.insert(self.me, due);
    }

    pub fn cancel_alarm(&mut self) {
        self.machine.cancel_alarm(self.me);
    }

    /// Sets it moving towards on or off, where the whole way takes some seconds. Gives whether that is a change.
    pub fn head_for(&mut self, is_on: bool, travel_time: f64) -> bool {
        if self.flags.is_on == is_on {
            return false;
        }
        let progress = State { flags: self.flags, departure: self.departure }.progress(self.machine.time, travel_time);
        self.departure = (progress, self.machine.time);
        self.flags.is_on = is_on;
        self.flags.is_moving = true;
        self.set_alarm((f64::from(is_on) - progress).abs() * travel_time, Alarm::Arrival);
        true
    }
}
