//! Runs a circuit: it tells devices of the player and of time, and carries events along wires.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use engine_level::prelude::*;
use engine_map::wire::Wire;
use engine_map::{Name, ObjectId};

use super::circuit::Circuit;
use super::connections::{Connection, Connections};
use super::effect::{Effect, Instigator};
use super::machine::{Alarm, Context, Machine, Pending, Touch, seconds, ticks};
use super::mark::{Contact, Mark};
use super::part::{Part, Role};
use super::signals;
use super::state::{Flags, State};

/// A wire of a loop is cut off once it has fired this often with no time between, or has this many firings on the way.
const MOST_FIRINGS_IN_A_LOOP: u32 = 1000;
/// The limit of any other wire. Relays that each fire the next one twice make no loop, and could still go on for hours.
const MOST_FIRINGS: u32 = 20_000;

/// A wire's source and name.
type WireId = (ObjectId, Name);

/// Which objects' sensors one player is in.
pub struct Touching<'a> {
    pub player: Instigator,
    /// Those that they were in a step ago.
    pub before: &'a [ObjectId],
    pub inside: Vec<ObjectId>,
    /// Whether they were put there at once.
    pub has_appeared: bool,
}

/// A level's logic at one moment. A clone goes on by itself.
#[derive(Clone, Default)]
pub struct Logic {
    /// It is `None` in a world that has no level.
    circuit: Option<Arc<Circuit>>,
    /// The wires that it runs, which for the proof are not all of the circuit's.
    connections: Arc<Connections>,
    machine: Machine,
    /// The wires that fire no more: those that fire once, and those that were cut off.
    spent: BTreeSet<WireId>,
    /// How many times each wire is in the queue, or has left it since time last passed.
    loads: BTreeMap<WireId, u32>,
    /// The wires that have left the queue since time last passed.
    delivered: Vec<WireId>,
    /// The objects that have noticed any player.
    touched: Vec<ObjectId>,
    /// Whether it runs no device, and only holds the states and counts that a host's logic has come to.
    is_replica: bool,
}

impl Logic {
    /// The logic as play starts, with some of a circuit's wires.
    pub fn start(circuit: Arc<Circuit>, connections: Arc<Connections>) -> Self {
        let mut logic = Self { circuit: Some(circuit.clone()), connections, ..Self::default() };
        logic.machine.project = circuit.level.project.clone();
        for id in circuit.starters() {
            logic.with_part(*id, |part, context| part.device.start(context));
        }
        logic.run_until(0.0);
        logic
    }

    /// The logic of a guest, which is only told what the host's does.
    pub fn replica(circuit: Arc<Circuit>) -> Self {
        let mut logic = Self { is_replica: true, ..Self::default() };
        logic.machine.project = circuit.level.project.clone();
        logic.circuit = Some(circuit);
        logic
    }

    /// The states of the objects that have changed, and the counts, for a host to copy out and for a guest to copy in.
    pub fn ledger(&mut self) -> (&mut BTreeMap<ObjectId, State>, &mut BTreeMap<Name, f64>) {
        (&mut self.machine.states, &mut self.machine.counts)
    }

    /// Carries on in a later state of the map. Gives the objects that start afresh although their text is the same.
    pub fn follow(&mut self, circuit: Arc<Circuit>) -> BTreeSet<ObjectId> {
        self.connections = circuit.connections.clone();
        let Some(earlier) = self.circuit.replace(circuit.clone()) else { return BTreeSet::new() };
        let project = &circuit.level.project;
        let old_project = std::mem::replace(&mut self.machine.project, project.clone());
        let affected = circuit.affected_since(&earlier);
        if self.is_replica {
            return affected;
        }
        // What the player has so far goes along with a type that has been renamed.
        for (name, count) in std::mem::take(&mut self.machine.counts) {
            *self.machine.counts.entry(project.name_since(&old_project, &name).clone()).or_default() += count;
        }

        let is_edited = |id: &ObjectId| {
            let [old, new] = [&earlier, &circuit].map(|own| own.level.map.object(*id).map(|object| object.text()));
            old != new || affected.contains(id)
        };
        let known = self.machine.states.keys().chain(self.machine.alarms.keys()).chain(circuit.starters());
        let known = known.chain(self.spent.iter().map(|(source, _)| source));
        let edited: BTreeSet<_> = known.copied().filter(is_edited).collect();
        self.spent.retain(|(source, _)| !edited.contains(source));
        for id in edited {
            self.machine.states.remove(&id);
            self.machine.cancel_alarm(id);
            self.with_part(id, |part, context| part.device.start(context));
        }
        affected
    }

    pub fn circuit(&self) -> Option<&Arc<Circuit>> {
        self.circuit.as_ref()
    }

    pub fn part(&self, id: ObjectId) -> Option<Arc<Part>> {
        self.circuit.as_ref()?.part(id)
    }

    pub fn time(&self) -> f64 {
        self.machine.time
    }

    pub fn state(&self, part: &Part) -> State {
        self.machine.states.get(&part.id).copied().unwrap_or(State { flags: part.initial, ..State::default() })
    }

    pub fn flags(&self, id: ObjectId) -> Flags {
        let known = self.machine.states.get(&id).map(|state| state.flags);
        known.or_else(|| Some(self.part(id)?.initial)).unwrap_or(Flags { is_gone: true, ..Flags::default() })
    }

    /// The objects that have changed at some time, each with its flags now.
    pub fn changed(&self) -> impl Iterator<Item = (ObjectId, Flags)> {
        self.machine.states.iter().map(|(id, state)| (*id, state.flags))
    }

    pub fn has_changed(&self, id: ObjectId) -> bool {
        self.machine.states.contains_key(&id)
    }

    /// The source and name of each wire that fires no more.
    pub fn spent(&self) -> impl Iterator<Item = &WireId> {
        self.spent.iter()
    }

    /// What is due, the earliest first, each with the seconds until then.
    pub fn pending(&self) -> impl Iterator<Item = (f64, &Pending)> {
        self.machine.queue.iter().map(|((due, _), (pending, _))| ((seconds(*due) - self.time()).max(0.0), pending))
    }

    pub fn touched(&self) -> &[ObjectId] {
        &self.touched
    }

    /// Whether a mark lets the player be at its place now.
    pub fn allows(&self, mark: &Mark) -> bool {
        if !mark.is_obstacle() {
            return true;
        }
        let flags = self.flags(mark.object);
        let has_two_ends = || self.part(mark.object).is_some_and(|part| part.has_two_ends());
        let rests_at = |end: bool| flags.is_on == end && !flags.is_moving;
        match mark.contact {
            Contact::On(end) => flags.is_there() && (rests_at(end) || !has_two_ends()),
            Contact::Barred(end) => !flags.is_there() || (rests_at(!end) && has_two_ends()),
            Contact::Deadly => !flags.is_active(),
            Contact::Inside | Contact::Overhead | Contact::Usable => true,
        }
    }

    pub fn count(&self, name: &Name) -> f64 {
        self.machine.count(name)
    }

    pub fn counts(&self) -> impl Iterator<Item = (&Name, f64)> {
        self.machine.counts.iter().map(|(name, count)| (name, *count))
    }

    pub fn set_count(&mut self, name: &Name, value: f64) {
        if !self.is_replica {
            self.machine.set_count(name, value);
        }
    }

    /// Has an object's event happen, unless it is disabled.
    pub fn fire(&mut self, id: ObjectId, event: &str) {
        self.with_part(id, |_, context| context.fire(event));
    }

    /// Has a player use an object.
    pub fn operate(&mut self, id: ObjectId, player: Instigator) {
        self.machine.instigator = player;
        self.with_part(id, |part, context| {
            if context.flags.is_active() && part.lock.admit(context) {
                context.fire(signals::USED);
                part.device.operate(context);
            }
        });
        self.machine.instigator = None;
    }

    /// Says which objects' sensors the only player is in, and whether they were put there at once.
    pub fn sense(&mut self, inside: Vec<ObjectId>, has_appeared: bool) {
        let before = self.touched.clone();
        self.sense_all(&mut [Touching { player: None, before: &before, inside, has_appeared }]);
    }

    /// Says where every player is, and keeps of each one's `inside` what has noticed them. An object is told of each
    /// who comes, but only of the last who leaves, so that a door does not shut on the others.
    pub fn sense_all(&mut self, players: &mut [Touching<'_>]) {
        let mut touched = Vec::new();
        for touching in &mut *players {
            touching.inside.retain(|id| self.flags(*id).is_active());
            for id in &touching.inside {
                if !touched.contains(id) {
                    touched.push(*id);
                }
            }
        }
        for id in std::mem::replace(&mut self.touched, touched) {
            if !self.touched.contains(&id) {
                self.machine.instigator =
                    players.iter().find(|own| own.before.contains(&id)).and_then(|own| own.player);
                self.with_part(id, |part, context| part.device.touch(context, Touch::Leave));
            }
        }
        for touching in players {
            for id in &touching.inside {
                let on_coming = if touching.has_appeared { Touch::Appear } else { Touch::Enter };
                let touch = if touching.before.contains(id) { Touch::Stay } else { on_coming };
                self.machine.instigator = touching.player;
                // Another player may have picked it up in this very step.
                if self.flags(*id).is_active() {
                    self.with_part(*id, |part, context| part.device.touch(context, touch));
                }
            }
        }
        self.machine.instigator = None;
    }

    /// Has an object stand still for good, as the proof does with one whose timing it takes for granted.
    pub fn cancel_alarm(&mut self, id: ObjectId) {
        self.machine.cancel_alarm(id);
    }

    /// Lets time pass, and carries out all that falls due, in order.
    pub fn run_until(&mut self, time: f64) {
        self.follow_up();
        while let Some(next) = self.machine.queue.first_entry().filter(|next| next.key().0 <= ticks(time)) {
            let ((due, _), (pending, instigator)) = next.remove_entry();
            self.machine.instigator = instigator;
            self.machine.time = self.machine.time.max(seconds(due));
            match pending {
                Pending::Wire(connection) => self.deliver(connection),
                Pending::Alarm(id, alarm) => self.wake(id, alarm),
            }
            self.follow_up();
        }
        self.machine.time = self.machine.time.max(time);
        for wire in std::mem::take(&mut self.delivered) {
            if let Some(load) = self.loads.remove(&wire).filter(|load| *load > 1) {
                self.loads.insert(wire, load - 1);
            }
        }
    }

    pub fn take_effects(&mut self) -> Vec<(Effect, Instigator)> {
        std::mem::take(&mut self.machine.effects)
    }

    /// Tells counters of the counts that have changed, and queues the wires of the events that have happened.
    fn follow_up(&mut self) {
        self.machine.instigator = None;
        for count in std::mem::take(&mut self.machine.changed_counts) {
            let counters = self.circuit.as_ref().map(|circuit| circuit.counters_of(&count).to_vec());
            for counter in counters.unwrap_or_default() {
                self.with_part(counter, |part, context| part.device.recount(context));
            }
        }
        for (source, event, instigator) in std::mem::take(&mut self.machine.events) {
            self.machine.instigator = instigator;
            let connections = self.connections.clone();
            self.machine.cause(Effect::Happened(source, event.clone()));
            for connection in connections.outputs(source).iter().filter(|own| own.wire.event == event) {
                self.send(connection);
            }
        }
        self.machine.instigator = None;
    }

    fn send(&mut self, connection: &Arc<Connection>) {
        let options = &connection.wire.options;
        let id = (connection.source, connection.name.clone());
        let holds = options.condition.as_ref().is_none_or(|own| own.holds_for(self.count(&own.count)));
        if !holds || self.spent.contains(&id) {
            return;
        }
        let load = self.loads.entry(id.clone()).or_default();
        *load += 1;
        let is_in_loop = || self.circuit.as_ref().is_some_and(|circuit| circuit.is_in_loop(connection));
        if *load == MOST_FIRINGS_IN_A_LOOP && is_in_loop() {
            return self.cut_off(connection, "a loop of wires", MOST_FIRINGS_IN_A_LOOP);
        } else if *load == MOST_FIRINGS {
            return self.cut_off(connection, "a wire", MOST_FIRINGS);
        }
        if options.is_once {
            self.spent.insert(id);
        }
        self.machine.enqueue(options.delay, Pending::Wire(connection.clone()));
    }

    fn cut_off(&mut self, connection: &Arc<Connection>, what: &str, firings: u32) {
        let id = (connection.source, connection.name.clone());
        self.machine.queue.retain(|_, (own, _)| !matches!(own, Pending::Wire(other) if Arc::ptr_eq(other, connection)));
        self.loads.remove(&id);
        self.spent.insert(id);
        let Some(circuit) = &self.circuit else { return };
        let [source, target] = [connection.source, connection.target].map(|own| circuit.title(own));
        let Wire { event, action, .. } = &connection.wire;
        self.machine.cause(Effect::Warning(format!(
            "{what} is cut off: `{event}` of {source} has sent `{action}` to {target} {firings} times at once"
        )));
    }

    fn deliver(&mut self, connection: Arc<Connection>) {
        self.delivered.push((connection.source, connection.name.clone()));
        self.machine.cause(Effect::Delivered(connection.clone()));
        for receiver in &connection.receivers {
            self.with_part(*receiver, |part, context| act(part, context, &connection));
        }
    }

    fn wake(&mut self, id: ObjectId, alarm: Alarm) {
        self.machine.alarms.remove(&id);
        self.with_part(id, |part, context| {
            context.flags.is_moving &= alarm != Alarm::Arrival;
            part.device.wake(context, alarm);
        });
    }

    /// Lets something be done to an object, and keeps its state if that changes.
    fn with_part(&mut self, id: ObjectId, change: impl FnOnce(&Part, &mut Context<'_>)) {
        let Some(part) = self.part(id).filter(|_| !self.is_replica) else { return };
        let before = self.state(&part);
        let mut context =
            Context { me: id, flags: before.flags, departure: before.departure, machine: &mut self.machine };
        change(&part, &mut context);
        let after = State { flags: context.flags, departure: context.departure };
        if after != before {
            self.machine.states.insert(id, after);
            self.machine.cause(Effect::Changed(id));
        }
    }
}

/// Has a part take a wire's action: one of those that every object has, or else one of its own.
fn act(part: &Part, context: &mut Context<'_>, connection: &Arc<Connection>) {
    let flags = &mut context.flags;
    match connection.wire.action.folded() {
        signals::SHOW => flags.is_hidden = false,
        signals::HIDE => flags.is_hidden = true,
        signals::ENABLE => flags.is_disabled = false,
        signals::DISABLE => flags.is_disabled = true,
        signals::SWITCH_ON => flags.is_lit = Some(true),
        signals::SWITCH_OFF => flags.is_lit = Some(false),
        signals::SWITCH => flags.is_lit = Some(!flags.is_lit.unwrap_or(part.is_lit)),
        signals::SPAWN => {
            *flags = Flags { is_hidden: false, was_taken: flags.was_taken, ..part.initial };
            context.cancel_alarm();
            context.cause(Effect::Spawned(part.id));
            part.device.start(context);
        }
        action => part.device.act(context, action, connection.wire.options.value.as_deref()),
    }
    if part.role == Role::Own {
        context.cause(Effect::OwnAction(part.id, connection.clone()));
    }
}
