//! A game as its host has it: guests come and go, their commands move their players, and each is told what changes.

use std::collections::{BTreeMap, BTreeSet};

use easy_ext::ext;
use engine_base::space::facing;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{EditError, ObjectId, ZoneId};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Play;
use super::step::Control;
use crate::player::{Deaths, Player};
use crate::player_id::PlayerId;
use crate::replication::{
    ActorLog, BodyState, CommandQueue, Commands, Facts, KnownActors, Notice, OtherPlayer, OwnPlayer, Rules, Snapshot,
    Update,
};
use crate::start::{SpawnPoint, Start, StartError};
use crate::streaming::ZoneActors;
use crate::world::{Authority, Event};

/// The seconds from one round of telling guests of actors to the next.
pub(super) const ACTOR_INTERVAL: f64 = 0.1;
/// How far behind another player one arrives who goes to them.
const ELBOW_ROOM: f64 = 2.0;

/// What a host keeps about its guests.
#[derive(Default)]
pub struct Hosting {
    allows_flying: bool,
    seats: BTreeMap<PlayerId, Seat>,
    away: BTreeMap<PlayerId, Away>,
    /// What the guests have been told.
    facts: Facts,
    actors: ActorLog,
    actors_told_at: Option<f64>,
}

#[derive(Default)]
struct Seat {
    commands: CommandQueue,
    known_actors: KnownActors,
    /// Whether they have been told the facts from before they came.
    is_briefed: bool,
}

/// What is kept for a guest who has lost their connection, and may come back.
struct Away {
    body: BodyState,
    checkpoint: Option<ObjectId>,
    deaths: Deaths,
    arrivals: u32,
}

/// What the host of a shared game does with its [`Play`].
#[ext(PlayHostExt)]
pub impl Play {
    /// Makes it a shared game. With no `own_name`, it is a server, and has no player of its own.
    fn open_to_guests(&mut self, own_name: Option<&str>, allows_flying: bool) {
        self.world.authority = Authority::Host;
        self.hosting = Some(Hosting { allows_flying, ..Hosting::default() });
        match own_name {
            Some(name) => drop(self.world.names.insert(self.players.own.id, name.to_owned())),
            None => {
                self.players.has_own = false;
                self.world.remove_player(self.players.own.id);
            }
        }
    }

    /// The level, or why the layers that are only for the editor could not be taken out of it.
    fn level_for_guests(&self) -> Result<&Level, &EditError> {
        self.kept_layers.as_ref().map_or(Ok(&self.level), Err)
    }

    /// The names of the behaviours that the game has registered, which a guest needs in order to make the same actors.
    fn own_behaviours(&self) -> Vec<String> {
        self.behaviours.own_names().map(ToString::to_string).collect()
    }

    /// The zone and the X and Z where a guest is, or would come in.
    fn place_for(&self, id: PlayerId) -> Result<(ZoneId, DVec2), StartError> {
        let away = self.hosting.as_ref().and_then(|hosting| hosting.away.get(&id));
        let body = self.players.get(id).map(BodyState::of).or(away.map(|away| away.body.clone()));
        if let Some((zone, feet)) = body.and_then(|body| Some((body.zone(), body.feet(&self.level.map)?))) {
            return Ok((zone, feet.xz()));
        }
        let walker = self.spawn_point_for_guests()?.candidates.swap_remove(0);
        Ok((walker.zone().id(), walker.position().xz()))
    }

    /// Gives a guest a player: where the game starts, or where they were when they lost their connection.
    fn admit(&mut self, id: PlayerId, name: &str) -> Result<(), StartError> {
        self.dismiss(id, true);
        let spawn_point = self.spawn_point_for_guests()?;
        let Some(hosting) = &mut self.hosting else { return Ok(()) };
        hosting.seats.insert(id, Seat::default());
        self.world.names.insert(id, name.to_owned());
        let mut player = Player::spawn(&mut self.world, &self.level, id, spawn_point.first_body(), self.start.yaw);
        let away = hosting.away.remove(&id).filter(|away| away.body.restore(&mut player, &self.level, DVec3::ZERO));
        if let Some((away, presence)) = away.as_ref().zip(self.world.presence_mut(id)) {
            presence.fate.checkpoint = away.checkpoint;
            player.deaths = away.deaths;
            player.arrivals = away.arrivals;
        }
        let body = player.body.clone();
        self.players.guests.insert(id, player);
        match away {
            Some(_) => self.put_player(id, body, None, None),
            None => {
                let yaw = spawn_point.yaw.unwrap_or(self.start.yaw);
                self.put_player(id, body, Some(yaw), Some(&spawn_point));
            }
        }
        self.world.send(Event::Joined(id));
        Ok(())
    }

    /// Takes a guest's player out of the game. One who `may_return` keeps their place and their checkpoint.
    fn dismiss(&mut self, id: PlayerId, may_return: bool) {
        let Some(hosting) = &mut self.hosting else { return };
        if let Some(player) = self.players.guests.remove(&id) {
            hosting.seats.remove(&id);
            let checkpoint = self.world.remove_player(id).and_then(|presence| presence.fate.checkpoint);
            let Player { deaths, arrivals, .. } = player;
            hosting.away.insert(id, Away { body: BodyState::of(&player), checkpoint, deaths, arrivals });
            self.world.send(Event::Left(id));
        }
        if !may_return {
            hosting.away.remove(&id);
        }
    }

    /// Takes new commands for a guest's player. `may_take` is asked for each, so that nobody can move faster than time.
    fn take_commands_of(&mut self, id: PlayerId, commands: &Commands, may_take: impl FnMut() -> bool) {
        if let Some(seat) = self.hosting.as_mut().and_then(|hosting| hosting.seats.get_mut(&id)) {
            seat.commands.add(commands, may_take);
        }
    }

    /// Puts one player behind another, looking the same way.
    fn bring(&mut self, id: PlayerId, to: PlayerId) {
        let Some(other) = self.players.present().find(|other| other.id == to && to != id) else { return };
        let yaw = other.yaw;
        let there = other.body.clone();
        let mut behind = there.clone();
        self.world.view_as(to);
        behind.advance(&self.level, &self.world, (facing(yaw, 0.0) * DVec3::NEG_Z).xz() * ELBOW_ROOM, None, 1.0);
        let is_safe =
            !there.is_in_the_air() && !behind.is_in_the_air() && (behind.height - there.height).abs() < ELBOW_ROOM;
        self.put_player(id, if is_safe { behind } else { there }, Some(yaw), None);
        self.world.view_as(self.players.own.id);
    }

    /// For each guest, what has changed since this was last called, and where everybody is.
    fn updates_for_guests(&mut self) -> Vec<(PlayerId, Vec<Update>, Snapshot)> {
        let facts = self.facts();
        let Self { hosting: Some(hosting), world, players, .. } = self else { return Vec::new() };
        let changes = facts.changes_since(&hosting.facts);
        hosting.facts = facts;
        let is_actors_turn = !hosting.seats.is_empty()
            && hosting.actors_told_at.is_none_or(|then| world.time() - then > ACTOR_INTERVAL - Self::STEP);
        if is_actors_turn {
            hosting.actors_told_at = Some(world.time());
            hosting.actors.record(world, &self.level, &self.streaming);
        }
        let platform_of = |id: PlayerId| world.presence(id).and_then(|presence| presence.senses.platform);
        let everybody: Vec<_> =
            players.present().map(|own| OtherPlayer::of(own, platform_of(own.id).map(|(object, _)| object))).collect();

        let mut for_guests = Vec::new();
        for (&id, seat) in &mut hosting.seats {
            let (Some(player), Some(presence)) = (players.get(id), world.presence_mut(id)) else { continue };
            let own = OwnPlayer {
                received: seat.commands.received,
                played: seat.commands.played,
                body: BodyState::of(player),
                platform: presence.senses.platform.map(|(object, at)| (object.number(), at.into())),
                arrivals: player.arrivals,
                arrival_yaw: player.arrival_yaw,
            };
            let events = std::mem::take(&mut presence.events);
            let location = presence.location;
            let mut updates = if std::mem::replace(&mut seat.is_briefed, true) {
                changes.clone()
            } else {
                [vec![Update::Reset], hosting.facts.changes_since(&Facts::default())].concat()
            };
            updates.extend(events.into_iter().filter_map(|event| Notice::of(event, world)).map(Update::Notice));
            if is_actors_turn {
                let is_in_view = |zone| world.views.of(location).has(zone);
                updates.extend(hosting.actors.updates_for(&mut seat.known_actors, player.feet(), is_in_view));
            }
            let others = everybody.iter().filter(|other| other.id != id.number()).cloned().collect();
            for_guests.push((id, updates, Snapshot { time: world.time(), own, others }));
        }
        for_guests
    }
}

impl Play {
    /// Plays the guests' commands that are due in this step.
    pub(super) fn move_guests(&mut self) {
        let Some(hosting) = &mut self.hosting else { return };
        let may_fly = hosting.allows_flying;
        let due: Vec<_> = hosting.seats.iter_mut().map(|(id, seat)| (*id, seat.commands.take_due())).collect();
        for player in self.players.guests.values_mut() {
            player.gait = self.players.own.gait;
        }
        for (id, commands) in due {
            self.move_player(id, Control::Commands { commands: &commands, may_fly });
        }
        self.world.view_as(self.players.own.id);
        for player in self.players.guests.values() {
            let is_shown = self.shows_figure(&player.stance());
            player.avatar.set_figure_hidden(&mut self.world, !is_shown);
        }
    }

    /// Where the host started, or if an edit has taken that place away, where the map does.
    fn spawn_point_for_guests(&self) -> Result<SpawnPoint, StartError> {
        self.start.resolve(&self.level).or_else(|_| Start::default().resolve(&self.level))
    }

    fn facts(&mut self) -> Facts {
        let world = &mut self.world;
        let gait = self.players.own.gait;
        let rules = Rules {
            gait: [gait.walking_speed, gait.running_speed, gait.jump_height],
            allows_flying: self.hosting.as_ref().is_some_and(|hosting| hosting.allows_flying),
            hours_skipped: self.day.hours_skipped,
            finished_at: world.finished_at,
        };
        let living = self.streaming.zones.values().flat_map(ZoneActors::object_actors);
        let mut destroyed: BTreeSet<_> = self.remains.destroyed.iter().copied().collect();
        destroyed.extend(living.filter(|(_, actor)| world.is_destroyed(*actor)).map(|(object, _)| object));
        let name_of = |id: PlayerId| (id, world.player_name(id).unwrap_or_default().to_owned());
        let players = self.players.present().map(|player| name_of(player.id)).collect();
        let shared = world.shared.clone();
        let (states, counts) = world.logic.ledger();
        Facts { rules: Some(rules), players, states: states.clone(), counts: counts.clone(), shared, destroyed }
    }
}
