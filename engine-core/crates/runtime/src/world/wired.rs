//! Joins a world to its level's logic: it tells that what the actors have noticed, and carries out its effects.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_map::ObjectId;
use foldhash::HashMap;
use glam::{DVec2, DVec3};

use super::action::Action;
use super::log::Happening;
use super::ways::Way;
use super::{ActorId, Event, World};
use crate::stature::BODY_HEIGHT;
use crate::volume::BoxIndex;
use crate::wiring::{Arrival, Effect, Part, REACH};

/// The most actions that are kept for one object while its zone sleeps. Older ones are dropped.
const MOST_HELD_ACTIONS: usize = 1000;

/// What a world keeps about the objects of its map.
#[derive(Default)]
pub struct Objects {
    pub(super) actors: HashMap<ObjectId, ActorId>,
    held_actions: BTreeMap<ObjectId, VecDeque<Action>>,
    kept: HashMap<ObjectId, HashMap<TypeId, Box<dyn Any>>>,
    /// The parts in the player's location that notice them and have no actor. An idle one costs nothing.
    pub volumes: BoxIndex<Arc<Part>>,
    /// Those that are to be drawn differently, and those that are to start afresh.
    pub changed: BTreeSet<ObjectId>,
    pub spawned: BTreeSet<ObjectId>,
}

impl Objects {
    /// Drops what was kept for an object.
    pub fn forget(&mut self, object: ObjectId) {
        self.kept.remove(&object);
    }
}

/// What the logic has decided about the player, for `Play` to carry out.
#[derive(Default)]
pub struct Fate {
    pub destination: Option<Arrival>,
    pub checkpoint: Option<ObjectId>,
    /// What has just killed them.
    pub killer: Option<ObjectId>,
    pub finished_at: Option<f64>,
}

impl World {
    /// Has an event of an actor's object happen, so that the wires from that fire. An actor with no object has none.
    pub fn fire(&mut self, me: ActorId, event: &str) {
        if let Some(object) = self.actor(me).and_then(|actor| actor.object()) {
            self.logic.fire(object, event);
        }
    }

    /// The actor of an object of the map, while its zone is alive.
    pub fn actor_of(&self, object: ObjectId) -> Option<ActorId> {
        self.objects.actors.get(&object).copied().filter(|actor| self.actor(*actor).is_some())
    }

    /// A value that is kept for an actor's object while its zone sleeps, one of each type. It starts as the default, and
    /// does so again when the object is edited or spawned. An actor with no object has none.
    pub fn kept<T: Any + Default>(&mut self, me: ActorId) -> Option<&mut T> {
        let values = self.objects.kept.entry(self.actor(me)?.object()?).or_default();
        values.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default())).downcast_mut()
    }

    /// The way from a point to an X and Z, once it has been found. Ask again in each update until then.
    pub(crate) fn way(&mut self, me: ActorId, from: DVec3, to: DVec2) -> Option<Way> {
        self.ways.take(me, from, to)
    }

    /// Ends an update: the logic learns where the player is, and all that follows from that happens.
    pub(super) fn run_logic(&mut self) {
        if let Some(feet) = self.player.and_then(|player| self.actor(player)).map(|player| player.pose.location) {
            for shift in std::iter::once(&DVec3::ZERO).chain(&self.wrap_shifts) {
                let feet = feet - *shift;
                let body = Bounds::around([feet, feet + DVec3::Y * BODY_HEIGHT, feet - self.senses.stride]);
                for part in self.objects.volumes.near(body.grown(REACH)) {
                    self.senses.notice(part, feet);
                }
            }
        }
        let mut inside = std::mem::take(&mut self.senses.inside);
        // The order of actors depends on when their zones loaded, which must not change the game.
        inside.sort_unstable();
        inside.dedup();
        self.logic.sense(inside, std::mem::take(&mut self.senses.has_appeared));
        self.logic.run_until(self.time);
        for effect in self.logic.take_effects() {
            self.carry_out(effect);
        }
        self.deliver_actions();
    }

    fn carry_out(&mut self, effect: Effect) {
        match effect {
            Effect::Happened(object, event) => self.log.add(self.time, Happening::Event { object, event }),
            Effect::Delivered(connection) => {
                let happening = Happening::Action {
                    source: connection.source,
                    wire: connection.name.clone(),
                    target: connection.target,
                    action: connection.wire.action.clone(),
                };
                self.log.add(self.time, happening);
            }
            Effect::OwnAction(object, connection) => {
                let held = self.objects.held_actions.entry(object).or_default();
                if held.len() == MOST_HELD_ACTIONS {
                    held.pop_front();
                }
                held.push_back(Action {
                    name: connection.wire.action.folded().to_owned(),
                    value: connection.wire.options.value.clone(),
                    source: connection.source,
                });
            }
            Effect::Changed(object) => drop(self.objects.changed.insert(object)),
            Effect::Spawned(object) => drop(self.objects.spawned.insert(object)),
            Effect::PickedUp { count, worth } => self.send(Event::PickedUp { name: count.to_string(), worth }),
            Effect::Opened(object) => self.send(Event::Opened(self.actor_of(object).unwrap_or_default())),
            Effect::Lacks { name, amount } => self.send(Event::Locked { name, lacking: amount }),
            Effect::Message { text, seconds } => self.send(Event::Message { text, seconds }),
            Effect::Warning(warning) => {
                self.log.add(self.time, Happening::Warning(warning.clone()));
                self.send(Event::Warning(warning));
            }
            Effect::Send(_, arrival) => self.fate.destination = Some(arrival),
            Effect::Checkpoint(object) => {
                if self.fate.checkpoint.replace(object) != Some(object) {
                    self.send(Event::ReachedCheckpoint);
                }
            }
            Effect::Kill(object) => self.fate.killer = Some(object),
            Effect::Finish(_) => {
                if self.fate.finished_at.is_none() {
                    self.fate.finished_at = Some(self.time);
                    self.send(Event::Finished);
                }
            }
        }
    }

    /// Hands actions to a game's own behaviours, where those have an actor that is not about to start afresh.
    fn deliver_actions(&mut self) {
        let waiting = self.objects.held_actions.keys().filter(|object| !self.objects.spawned.contains(object));
        let due: Vec<_> = waiting.filter_map(|object| Some((*object, self.actor_of(*object)?))).collect();
        for (object, actor) in due {
            for action in self.objects.held_actions.remove(&object).unwrap_or_default() {
                self.with_behaviours(actor, |behaviour, world| behaviour.on_action(actor, world, &action));
            }
        }
    }
}
