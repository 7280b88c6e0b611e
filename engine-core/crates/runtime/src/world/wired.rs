//! Joins a world to its level's logic: it tells that what the actors have noticed, and carries out its effects.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_map::ObjectId;
use foldhash::HashMap;
use glam::DVec3;

use super::action::Action;
use super::log::Happening;
use super::{ActorId, Authority, Event, World};
use crate::stature::BODY_HEIGHT;
use crate::wiring::{Effect, Instigator, REACH, Touching};

/// The most actions that are kept for one object while its zone sleeps. Older ones are dropped.
const MOST_HELD_ACTIONS: usize = 1000;

/// What a world keeps about the objects of its map.
#[derive(Default)]
pub struct Objects {
    pub(super) actors: HashMap<ObjectId, ActorId>,
    held_actions: BTreeMap<ObjectId, VecDeque<Action>>,
    kept: HashMap<ObjectId, HashMap<TypeId, Box<dyn Any>>>,
    /// The objects that are to be drawn differently, and those that are to start afresh.
    pub changed: BTreeSet<ObjectId>,
    pub spawned: BTreeSet<ObjectId>,
}

impl Objects {
    /// Drops what was kept for an object.
    pub fn forget(&mut self, object: ObjectId) {
        self.kept.remove(&object);
    }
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

    /// A value that is kept for an actor's object while its zone sleeps, one of each type. It starts as the default,
    /// and does so again when the object is edited or spawned. An actor with no object has none.
    pub fn kept<T: Any + Default>(&mut self, me: ActorId) -> Option<&mut T> {
        let values = self.objects.kept.entry(self.actor(me)?.object()?).or_default();
        values.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default())).downcast_mut()
    }

    /// Ends an update: the logic learns where the players are, and all that follows from that happens.
    pub(super) fn run_logic(&mut self) {
        for index in 0..self.players.len() {
            self.sense_volumes(index);
        }
        let mut players = Vec::with_capacity(self.players.len());
        for presence in &mut self.players {
            let mut inside = std::mem::take(&mut presence.senses.inside);
            // The order of actors depends on when their zones loaded, which must not change the game.
            inside.sort_unstable();
            inside.dedup();
            let has_appeared = std::mem::take(&mut presence.senses.has_appeared);
            players.push(Touching { player: Some(presence.id), before: &presence.touched, inside, has_appeared });
        }
        self.logic.sense_all(&mut players);
        let touched: Vec<_> = players.into_iter().map(|touching| touching.inside).collect();
        for (presence, touched) in self.players.iter_mut().zip(touched) {
            presence.touched = touched;
        }
        self.logic.run_until(self.time);
        for (effect, instigator) in self.logic.take_effects() {
            self.carry_out(effect, instigator);
        }
        self.deliver_actions();
    }

    /// Has the triggers and other volumes of a player's location notice them.
    fn sense_volumes(&mut self, index: usize) {
        let presence = &self.players[index];
        let Some(actor) = self.actor(presence.actor).filter(|_| self.notices(presence)) else { return };
        let feet = actor.pose.location;
        let view = self.views.of(presence.location);
        let senses = &mut self.players[index].senses;
        for shift in std::iter::once(&DVec3::ZERO).chain(&view.wrap_shifts) {
            let feet = feet - *shift;
            let body = Bounds::around([feet, feet + DVec3::Y * BODY_HEIGHT, feet - senses.stride]);
            for part in view.volumes.near(body.grown(REACH)) {
                senses.notice(part, feet);
            }
        }
    }

    fn carry_out(&mut self, effect: Effect, instigator: Instigator) {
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
                    player: instigator,
                });
            }
            Effect::Changed(object) => drop(self.objects.changed.insert(object)),
            Effect::Spawned(object) => drop(self.objects.spawned.insert(object)),
            Effect::PickedUp { count, worth } => {
                if let Some(player) = instigator.filter(|_| self.authority == Authority::Host) {
                    self.send(Event::Took { player, name: count.to_string(), worth });
                }
                self.send(Event::PickedUp { name: count.to_string(), worth });
            }
            Effect::Opened(object) => self.send(Event::Opened(self.actor_of(object).unwrap_or_default())),
            Effect::Lacks { name, amount } => self.tell(instigator, Event::Locked { name, lacking: amount }),
            Effect::Message { text, seconds } => self.tell(instigator, Event::Message { text, seconds }),
            Effect::Warning(warning) => {
                self.log.add(self.time, Happening::Warning(warning.clone()));
                self.send(Event::Warning(warning));
            }
            Effect::Send(_, destination) => {
                for presence in self.addressed(instigator) {
                    presence.fate.destination = Some(destination);
                }
            }
            Effect::Checkpoint(object) => {
                let mut newcomers = Vec::new();
                for presence in self.addressed(instigator) {
                    if presence.fate.checkpoint.replace(object) != Some(object) {
                        newcomers.push(presence.id);
                    }
                }
                for player in newcomers {
                    self.send_to(player, Event::ReachedCheckpoint);
                }
            }
            Effect::Kill(object) => {
                for presence in self.addressed(instigator) {
                    presence.fate.killer = Some(object);
                }
            }
            Effect::Finish(_) => {
                if self.finished_at.is_none() {
                    self.finished_at = Some(self.time);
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
