//! A host and its guests in one thread, with a line between them that delays and loses, so that every run is the same.

use std::collections::VecDeque;

use engine_level::Level;
use engine_runtime::prelude::*;
use engine_runtime::{Behaviours, Commands, Event, Input, Play, PlayerId, Snapshot, Start, Update};
use glam::{DVec2, Vec3Swizzles};

/// What is on its way, each with the step at which it arrives.
struct Line<T>(VecDeque<(u32, T)>);

impl<T> Line<T> {
    fn arrived(&mut self, now: u32) -> Vec<T> {
        let count = self.0.iter().take_while(|(due, _)| *due <= now).count();
        self.0.drain(..count).map(|(_, item)| item).collect()
    }
}

pub struct Guest {
    pub id: PlayerId,
    pub play: Play,
    pub input: Input,
    commands: Line<Commands>,
    snapshots: Line<Snapshot>,
    updates: Line<Update>,
}

pub struct Table {
    pub host: Play,
    pub guests: Vec<Guest>,
    /// In steps, each way.
    pub delay: u32,
    pub loss: f64,
    now: u32,
    random: fastrand::Rng,
}

impl Table {
    /// A server, over a line that takes 150 ms each way and loses one packet in twenty.
    pub fn serve(level: &Level) -> Self {
        Self::of(Play::start(level.clone(), Start::default()).unwrap(), None)
    }

    pub fn of(mut host: Play, name: Option<&str>) -> Self {
        host.open_to_guests(name, true);
        Self { host, guests: Vec::new(), delay: 9, loss: 0.05, now: 0, random: fastrand::Rng::with_seed(7) }
    }

    /// Adds a guest whose program has no behaviours of its own, and gives its index.
    pub fn join(&mut self, name: &str) -> usize {
        self.join_as(PlayerId::from_number(self.now + 1), name)
    }

    pub fn join_as(&mut self, id: PlayerId, name: &str) -> usize {
        let (zone, at) = self.host.place_for(id).unwrap();
        let mut start = Start::default();
        (start.zone, start.at) = (Some(zone), Some(at));
        let level = self.host.level().clone();
        let play = Play::start_as_guest(level, start, id, Behaviours::default(), &self.host.own_behaviours()).unwrap();
        self.host.admit(id, name).unwrap();
        let (commands, snapshots, updates) = (Line(VecDeque::new()), Line(VecDeque::new()), Line(VecDeque::new()));
        self.guests.push(Guest { id, play, input: Input::default(), commands, snapshots, updates });
        self.wait(1.0);
        assert!(self.guests.last().unwrap().play.has_caught_up());
        self.guests.len() - 1
    }

    pub fn step(&mut self) {
        self.now += 1;
        let due = self.now + self.delay;
        for guest in &mut self.guests {
            guest.updates.arrived(self.now).into_iter().for_each(|update| guest.play.apply_update(update));
            guest.snapshots.arrived(self.now).into_iter().for_each(|snapshot| guest.play.apply_snapshot(snapshot));
            guest.play.update(&guest.input, Play::STEP);
            (guest.input.look, guest.input.interact) = (DVec2::ZERO, false);
            let sent = guest.play.take_commands().filter(|_| self.random.f64() >= self.loss);
            guest.commands.0.extend(sent.map(|commands| (due, commands)));
            for commands in guest.commands.arrived(self.now) {
                self.host.take_commands_of(guest.id, &commands, || true);
            }
        }
        self.host.update(&Input::default(), Play::STEP);
        if self.now.is_multiple_of(3) {
            for (id, updates, snapshot) in self.host.updates_for_guests() {
                let guest = self.guests.iter_mut().find(|guest| guest.id == id).unwrap();
                guest.updates.0.extend(updates.into_iter().map(|update| (due, update)));
                guest.snapshots.0.extend((self.random.f64() >= self.loss).then_some((due, snapshot)));
            }
        }
    }

    pub fn wait(&mut self, seconds: f64) {
        (0..(seconds / Play::STEP) as u32).for_each(|_| self.step());
    }

    /// Has a guest walk straight at a point, until they are there or something has sent them elsewhere. Then it waits
    /// for everybody to hear of that.
    pub fn walk(&mut self, guest: usize, to: [f64; 2]) {
        let arrivals = |play: &Play| play.participants().iter().find(|own| own.is_own).unwrap().arrivals;
        let before = arrivals(&self.guests[guest].play);
        for _ in 0..600 {
            let Guest { play, input, .. } = &mut self.guests[guest];
            let ahead = DVec2::from(to) - play.position().xz();
            if ahead.length() < 0.1 || arrivals(play) != before {
                break;
            }
            input.look.x = ahead.x.atan2(ahead.y) - play.yaw();
            input.movement.y = 1.0;
            self.step();
        }
        self.guests[guest].input = Input::default();
        self.wait(1.0);
    }

    pub fn play(&mut self, guest: usize) -> &mut Play {
        &mut self.guests[guest].play
    }

    pub fn events(&mut self, guest: usize) -> Vec<Event> {
        self.play(guest).take_events()
    }

    /// Has everybody go on in a later state of the level.
    pub fn follow(&mut self, level: &Level) {
        self.host.follow(level);
        self.guests.iter_mut().for_each(|guest| guest.play.follow(level));
    }
}
