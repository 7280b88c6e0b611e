//! A game as a guest has it: it moves its own player, and is told everything else.

use std::collections::BTreeMap;

use easy_ext::ext;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::Scene;
use engine_map::{Name, ObjectId};
use glam::DVec3;

use super::Play;
use super::hosting::ACTOR_INTERVAL;
use super::step::Control;
use crate::behaviours::Behaviours;
use crate::locations::location_of;
use crate::player::{Avatar, Input, Stance};
use crate::player_id::PlayerId;
use crate::pose::shortest_turn;
use crate::replication::{Blend, Clock, Command, Commands, OwnPlayer, Prediction, Proxies, Snapshot, Track, Update};
use crate::start::{Start, StartError};
use crate::world::{Authority, Event, MOST_SHARED_VALUES, World};

/// These bound what a host can make its guest hold.
const MOST_PLAYERS: usize = 256;
const MOST_NAMES: usize = 10_000;
const MOST_COUNTS: usize = 100_000;
const MOST_OBJECTS: usize = 1_000_000;
/// How long the player is told that their ground is lacking, before they are told again.
const STRANDED_MESSAGE_SECONDS: f64 = 2.0;
/// Commands are sent once there are this many new ones, since a packet costs more than what it holds.
const COMMANDS_A_PACKET: u32 = 2;
/// A correction that is longer than this is made at once, and not over the next frames.
const LONGEST_SMOOTHING: f64 = 3.0;
/// Somebody who is further than this from one snapshot to the next went by a link to a zone that lies elsewhere.
const LONGEST_STRIDE: f64 = 30.0;

/// What a guest keeps about the host's game.
#[derive(Default)]
pub struct Replica {
    pub(super) others: BTreeMap<PlayerId, Other>,
    pub(super) allows_flying: bool,
    /// What the game has to tell the host.
    pub(super) outbox: Vec<String>,
    pub(super) clock: Clock,
    pub(super) largest_correction: f64,
    prediction: Prediction,
    proxies: Proxies,
    /// The own player in the latest snapshot, until the next step has checked them against it.
    unchecked: Option<OwnPlayer>,
    /// How many times the host has put the own player somewhere at once, or `None` until it has said.
    arrivals: Option<u32>,
    /// While the host has the own player on ground that is not here, the game time at which they were last told so.
    stranded_at: Option<f64>,
}

/// Another player.
pub(super) struct Other {
    avatar: Avatar,
    track: Track<Sample>,
    pub shown: Option<Sample>,
}

#[derive(Clone)]
pub(super) struct Sample {
    pub stance: Stance,
    pub arrivals: u8,
    platform: Option<ObjectId>,
}

impl Sample {
    fn leads_to(&self, later: &Self) -> bool {
        self.arrivals == later.arrivals && self.stance.feet.distance(later.stance.feet) < LONGEST_STRIDE
    }
}

impl Blend for Sample {
    fn blend(&self, later: &Self, share: f64) -> Self {
        if !self.leads_to(later) {
            return self.clone();
        }
        let from = self.stance;
        let to = later.stance;
        let stance = Stance {
            feet: from.feet.lerp(to.feet, share),
            yaw: from.yaw + shortest_turn(from.yaw, to.yaw) * share,
            heading: from.heading.slerp(to.heading, share),
            ..to
        };
        Self { stance, ..later.clone() }
    }
}

/// What a guest does with its [`Play`].
#[ext(PlayGuestExt)]
pub impl Play {
    /// Starts a guest's game in its copy of the host's level. `host_behaviours` names what the host's game has
    /// registered.
    fn start_as_guest(
        level: Level,
        start: Start,
        id: PlayerId,
        behaviours: Behaviours,
        host_behaviours: &[String],
    ) -> Result<Play, StartError> {
        let mut world = World::default();
        world.authority = Authority::Guest;
        world.own_player = id;
        let behaviours = behaviours.like_those_of_host(host_behaviours);
        let mut play = Self::begin(world, level, Scene::default(), start, behaviours)?;
        play.replica = Some(Replica::default());
        Ok(play)
    }

    /// Whether the host has told it the state of the game, and where its player is.
    fn has_caught_up(&self) -> bool {
        self.replica.as_ref().is_some_and(|replica| replica.arrivals.is_some())
            && self.world.player_name(self.players.own.id).is_some()
    }

    /// How many of its latest steps are only predicted.
    fn steps_ahead_of_host(&self) -> u32 {
        self.replica.as_ref().map_or(0, |replica| replica.prediction.lead())
    }

    /// Takes in where everybody is. One whose numbers are past all reason is dropped.
    fn apply_snapshot(&mut self, snapshot: Snapshot) {
        let Some(replica) = self.replica.as_mut().filter(|_| snapshot.is_sound()) else { return };
        replica.clock.note_snapshot(snapshot.time);
        replica.unchecked = Some(snapshot.own);
        for told in snapshot.others {
            if let Some(other) = replica.others.get_mut(&PlayerId(told.id))
                && let Some(stance) = told.stance(&self.level.map)
            {
                other.track.add(snapshot.time, Sample { stance, arrivals: told.arrivals, platform: told.platform() });
            }
        }
    }

    /// Takes in a change. One whose numbers are past all reason is dropped.
    fn apply_update(&mut self, update: Update) {
        let Some(replica) = self.replica.as_mut().filter(|_| update.is_sound()) else { return };
        let world = &mut self.world;
        match update {
            Update::Reset => self.forget_what_was_told(),
            Update::Rules(rules) => {
                self.players.own.gait = rules.gait();
                replica.allows_flying = rules.allows_flying;
                self.day.hours_skipped = rules.hours_skipped;
                world.finished_at = rules.finished_at;
            }
            Update::State(object, state) => {
                let object = ObjectId::from_number(object);
                let before = set(world.logic.ledger().0, object, state, MOST_OBJECTS);
                world.objects.changed.insert(object);
                // Lights that were switched, and are as the map has them again, need a new actor.
                if before.is_some_and(|own| own.flags.is_lit.is_some()) && world.logic.flags(object).is_lit.is_none() {
                    world.objects.spawned.insert(object);
                }
            }
            Update::Count(name, count) => drop(set(world.logic.ledger().1, Name::new(&name), count, MOST_COUNTS)),
            Update::Shared(key, value) => drop(set(&mut world.shared, key, value, MOST_SHARED_VALUES)),
            Update::Destroyed(object, is_destroyed) => {
                let object = ObjectId::from_number(object);
                if is_destroyed && self.remains.destroyed.len() < MOST_OBJECTS {
                    self.remains.destroyed.insert(object);
                } else {
                    self.remains.destroyed.remove(&object);
                }
                world.objects.changed.insert(object);
            }
            Update::Player(id, name) => self.set_player(PlayerId(id), name),
            Update::Notice(notice) => world.send(notice.into_event(world)),
            Update::ActorsAt(time) => replica.proxies.time = time,
            Update::Appearance(key, appearance) => replica.proxies.set_appearance(key, appearance),
            Update::Moved(key, pose) => replica.proxies.set_place(key, pose),
            Update::Gone(key) => replica.proxies.remove(key, world),
        }
    }

    /// The commands to send now, if it is time for any.
    fn take_commands(&mut self) -> Option<Commands> {
        self.replica.as_mut()?.prediction.take_commands(COMMANDS_A_PACKET)
    }

    /// What the game has given to [`Play::tell_host`] since this was last called.
    fn take_messages_for_host(&mut self) -> Vec<String> {
        self.replica.as_mut().map(|replica| std::mem::take(&mut replica.outbox)).unwrap_or_default()
    }
}

impl Play {
    pub(super) fn step_as_guest(&mut self, input: &Input) {
        self.reconcile();
        let Some(replica) = &mut self.replica else { return };
        replica.clock.slew(&mut self.world.time, Self::STEP);
        let may_fly = replica.allows_flying;
        let own = &mut self.players.own;
        let id = own.id;
        let view = (own.yaw, own.pitch);
        let command = Command::of(own, input);
        let command = if replica.stranded_at.is_some() { command.idle() } else { command };
        self.move_player(id, Control::Commands { commands: &[command], may_fly });
        // The view keeps the precision that the command lacks.
        (self.players.own.yaw, self.players.own.pitch) = view;
        self.show_others();
        self.update_world();
        if let Some(replica) = &mut self.replica {
            replica.prediction.record(command, &self.players.own, &self.world);
        }
    }

    /// Puts the own player right, if the latest snapshot differs from what was predicted.
    fn reconcile(&mut self) {
        let Self { replica: Some(replica), players, world, level, .. } = self else { return };
        let Some(host) = replica.unchecked.take() else { return };
        let has_arrived = replica.arrivals != Some(host.arrivals);
        let stranded_at = replica.stranded_at.take();
        if replica.prediction.is_confirmed_by(&host, level) && !has_arrived {
            return;
        }
        let player = &mut players.own;
        let before = player.feet();
        let was_flying = player.flight.is_some();
        let teleported_by = player.body.teleported_by;
        if !replica.prediction.rewind(&host, player, world, level) {
            replica.stranded_at = stranded_at.filter(|then| (world.time() - then).abs() < STRANDED_MESSAGE_SECONDS);
            if replica.stranded_at.is_none() {
                replica.stranded_at = Some(world.time());
                let text = "Waiting for the ground here, which has not come from the host".to_owned();
                world.send(Event::Message { text, seconds: STRANDED_MESSAGE_SECONDS });
            }
            return;
        }
        replica.arrivals = Some(host.arrivals);
        // What is solid there must be loaded before the steps are taken again.
        self.update_streaming();
        self.world.spawn_and_destroy();
        let Self { replica: Some(replica), players, world, level, .. } = self else { return };
        let player = &mut players.own;
        replica.prediction.replay(&host, player, world, level, Self::STEP);
        if !has_arrived {
            // A flight may have begun or ended since the last step.
            player.set_flying(was_flying);
        }
        let correction = player.feet() - before;
        player.body.teleported_by = teleported_by;
        if has_arrived {
            player.arrivals += 1;
            player.face(host.arrival_yaw);
        } else {
            replica.largest_correction = replica.largest_correction.max(correction.length());
        }
        if has_arrived || (player.smoothing - correction).length() > LONGEST_SMOOTHING {
            player.body.teleported_by += correction - std::mem::take(&mut player.smoothing);
        } else {
            player.smoothing -= correction;
        }
    }

    /// Shows the other players and the host's actors as they were a moment ago.
    fn show_others(&mut self) {
        let Some(mut replica) = self.replica.take() else { return };
        let now = self.world.time() + Self::STEP;
        let then = now - replica.clock.delay();
        for (id, other) in &mut replica.others {
            let Some(mut sample) = other.track.at(then) else { continue };
            // A platform is shown as it is now, so whoever is on it goes along with what it has done since.
            if let Some(part) = sample.platform.and_then(|object| self.circuit.part(object)) {
                let state = self.world.logic.state(&part);
                sample.stance.feet += part.pose_at(&state, now).location - part.pose_at(&state, then).location;
            }
            let has_jumped = other.shown.as_ref().is_none_or(|shown| !shown.leads_to(&sample));
            let is_shown = self.shows_figure(&sample.stance);
            other.avatar.show(&mut self.world, &sample.stance, has_jumped);
            other.avatar.set_figure_hidden(&mut self.world, !is_shown);
            if let Some((presence, location)) =
                self.world.presence_mut(*id).zip(location_of(&self.level.map, sample.stance.zone))
            {
                presence.location = location;
            }
            other.shown = Some(sample);
        }
        replica.proxies.show(&mut self.world, &self.level, &mut self.remains, then - ACTOR_INTERVAL);
        self.replica = Some(replica);
    }

    /// Adds a player under a name, or with none takes them out.
    fn set_player(&mut self, id: PlayerId, name: Option<String>) {
        let Some(replica) = &mut self.replica else { return };
        let world = &mut self.world;
        let Some(name) = name else {
            if replica.others.remove(&id).is_some() {
                world.remove_player(id);
            }
            return;
        };
        if id != self.players.own.id && !replica.others.contains_key(&id) {
            if replica.others.len() >= MOST_PLAYERS {
                return;
            }
            let avatar = Avatar::spawn(world, &self.level, id, DVec3::ZERO);
            world.spawn_and_destroy();
            replica.others.insert(id, Other { avatar, track: Track::default(), shown: None });
        }
        set(&mut world.names, id, Some(name), MOST_NAMES);
    }

    /// Goes back to the level as the map has it, for a host that is about to tell everything afresh.
    fn forget_what_was_told(&mut self) {
        let Some(replica) = &mut self.replica else { return };
        let world = &mut self.world;
        replica.proxies.clear(world);
        replica.prediction.clear();
        replica.arrivals = None;
        for id in std::mem::take(&mut replica.others).into_keys() {
            world.remove_player(id);
        }
        let (states, counts) = world.logic.ledger();
        counts.clear();
        let changed = std::mem::take(states).into_keys();
        world.objects.spawned.extend(changed.chain(self.remains.poses.keys().copied()));
        world.objects.changed.extend(self.remains.destroyed.drain());
        world.shared.clear();
    }
}

/// Sets or removes the value of a key, and gives the one before. A map that has `most` keys takes no new one.
fn set<K: Ord, V>(map: &mut BTreeMap<K, V>, key: K, value: Option<V>, most: usize) -> Option<V> {
    match value {
        Some(_) if map.len() >= most && !map.contains_key(&key) => None,
        Some(value) => map.insert(key, value),
        None => map.remove(&key),
    }
}
