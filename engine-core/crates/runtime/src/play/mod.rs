//! A play-test: a disposable world made from a snapshot of a level, with a player in it.
//!
//! Each `step` moves the players and updates the world, and `edits` takes in later states of the map. A game that is
//! shared has more `players`. It is then either `hosting`, or a `replica` of the host's.

mod edits;
mod ext;
mod hosting;
mod players;
mod replica;
mod step;

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::Scene;
use engine_map::{EditError, ObjectId, Zone};
use glam::DVec3;

use crate::behaviours::Behaviours;
use crate::day::Day;
use crate::navigation::NavMesh;
use crate::physics::Body;
use crate::player::{Gait, Input, Player};
use crate::player_id::PlayerId;
use crate::start::{Start, StartError};
use crate::streaming::{Remains, Streaming};
use crate::wiring::{Circuit, Logic};
use crate::world::{Authority, Event, World};
use edits::as_played;
use hosting::Hosting;
use players::Players;
use replica::Replica;

pub use ext::PlayExt;
pub use hosting::PlayHostExt;
pub use players::Participant;
pub use replica::PlayGuestExt;

/// A level being played. It cannot change the map that it came from, and dropping it drops its [`World`].
pub struct Play {
    level: Level,
    /// The level as it was last given, with the layers that are only for the editor.
    source: Level,
    /// The generation of the level's assets when the zones were last made from them.
    asset_generation: u64,
    world: World,
    players: Players,
    hosting: Option<Hosting>,
    replica: Option<Replica>,
    streaming: Streaming,
    day: Day,
    behaviours: Behaviours,
    circuit: Arc<Circuit>,
    remains: Remains,
    /// The navmesh of each location with a player in it, by its index, once a patrol there has asked its way.
    navigation: BTreeMap<usize, NavMesh>,
    /// Where a player who has no checkpoint comes back.
    start: Start,
    seconds_since_step: f64,
    /// Whether a jump was asked for since the last step.
    is_jump_pending: bool,
    is_use_pending: bool,
    /// Whether the latest state of the map had nowhere to stand, and so was not taken in.
    is_behind: bool,
    /// Why `level` still has the layers that are only for the editor, if it does.
    kept_layers: Option<EditError>,
}

impl Play {
    /// The seconds of one step. The game always advances by these, so it goes the same at any frame rate.
    pub const STEP: f64 = 1.0 / 60.0;

    /// Loads the location that the player starts in, and puts them there. Objects have the stock behaviours.
    pub fn start(level: Level, start: Start) -> Result<Self, StartError> {
        Self::start_with(level, start, Behaviours::default())
    }

    /// Starts as [`Play::start`] does, with a game's own behaviours.
    pub fn start_with(level: Level, start: Start, behaviours: Behaviours) -> Result<Self, StartError> {
        Self::start_from(level, Scene::default(), start, behaviours)
    }

    /// Lets some time pass, in as many [steps](Play::STEP) as are due. Each moves the player, then updates the world.
    pub fn update(&mut self, input: &Input, seconds: f64) {
        self.update_with(input, seconds, |_| {});
    }

    /// The object that the player would use now.
    pub(crate) fn offered(&self) -> Option<ObjectId> {
        self.players.own.offer.as_ref().map(|(object, _)| *object)
    }

    /// What last killed the player, and how many times anything has.
    pub(crate) fn deaths(&self) -> (Option<ObjectId>, u32) {
        let deaths = self.players.own.deaths;
        (deaths.last.map(|(killer, _)| killer), deaths.count)
    }

    pub(crate) fn arrivals(&self) -> u32 {
        self.players.own.arrivals
    }

    /// How far the player looks down, in radians.
    pub(crate) fn pitch(&self) -> f64 {
        -self.players.own.gaze().y.asin()
    }

    /// Takes the player elsewhere at once. They keep their yaw, unless a `player_start` has its own. A guest's
    /// player stays where the host has them.
    pub fn go_to(&mut self, start: Start) -> Result<(), StartError> {
        let spawn_point = start.resolve(&self.level)?;
        if !self.is_guest() {
            self.arrive(self.players.own.id, &spawn_point);
        }
        Ok(())
    }

    /// What has happened since this was last called, oldest first.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.world.events)
    }

    /// The words that offer the player something to use, such as "Pull the lever". [`Input::interact`] takes
    /// the offer.
    pub fn prompt(&self) -> Option<&str> {
        let offer = self.players.own.offer.as_ref();
        offer.filter(|_| !self.is_over()).map(|(_, words)| words.as_str())
    }

    /// The game time at which the player came to a goal. From then on they stand still, while the world goes on.
    /// In a shared game it is when the first player did, and all can walk on.
    pub fn finished_at(&self) -> Option<f64> {
        self.world.finished_at
    }

    /// Whether it is hosted or joined.
    pub fn is_shared(&self) -> bool {
        self.world.authority != Authority::Alone
    }

    /// Whether it is a copy of a host's game. Only the host's runs a game's behaviours and decides what happens.
    pub fn is_guest(&self) -> bool {
        self.world.authority == Authority::Guest
    }

    /// Has the host's game get an [`Event::Told`]. That is this game, unless it is a guest's.
    pub fn tell_host(&mut self, text: &str) {
        match &mut self.replica {
            Some(replica) => replica.outbox.push(text.to_owned()),
            None => self.world.send(Event::Told { from: PlayerId::HOST, text: text.to_owned() }),
        }
    }

    /// The map that is being played.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The actors.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The actors, to change.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Where the player's feet are in the world.
    pub fn position(&self) -> DVec3 {
        self.players.own.feet()
    }

    /// Which way the player faces, in radians to the right of +Z.
    pub fn yaw(&self) -> f64 {
        self.players.own.yaw
    }

    /// Whether the player stands on the ground or on an object.
    pub fn is_standing(&self) -> bool {
        self.players.own.is_standing()
    }

    /// How the player gets about, to change. In a shared game, the host's holds for everyone.
    pub fn gait_mut(&mut self) -> &mut Gait {
        &mut self.players.own.gait
    }

    /// Whether the player flies, through everything and past every limit.
    pub fn is_flying(&self) -> bool {
        self.players.own.flight.is_some()
    }

    /// Starts or stops flying. One who stops drops, or with no zone below, goes back to the last ground flown over.
    pub fn set_flying(&mut self, is_flying: bool) {
        let may_fly = self.replica.as_ref().is_none_or(|replica| replica.allows_flying);
        self.players.own.set_flying(is_flying && may_fly);
    }

    /// Whether the camera is behind the player's figure, and not in its eyes.
    pub fn is_third_person(&self) -> bool {
        self.players.own.is_third_person
    }

    /// Puts the camera behind the player's figure, or in its eyes.
    pub fn set_third_person(&mut self, is_third_person: bool) {
        self.players.own.is_third_person = is_third_person;
    }

    /// The zone that the player is in.
    pub fn zone(&self) -> &Zone {
        self.players.own.body.walker.zone()
    }

    /// The hour in the player's location, from 0 to 24.
    pub fn hour(&self) -> f64 {
        self.day.hour(self.world.time())
    }

    /// Makes it this hour in the player's location. The clocks of the others move by as much. A guest cannot.
    pub fn set_hour(&mut self, hour: f64) {
        if !self.is_guest() {
            self.day.set_hour(hour, self.world.time());
        }
    }

    /// Whether a worker is loading a location.
    pub fn is_loading(&self) -> bool {
        self.streaming.is_loading()
    }

    /// Waits for the locations that are loading, and takes them in.
    pub fn finish_loading(&mut self) {
        let (streaming, mut context) = self.streaming_and_context();
        streaming.finish_loading(&mut context);
    }

    /// Starts a game in an empty world, which says whose game it is.
    fn begin(
        mut world: World,
        source: Level,
        prepared: Scene,
        start: Start,
        behaviours: Behaviours,
    ) -> Result<Self, StartError> {
        let (level, kept_layers) = as_played(&source, &mut world);
        let spawn_point = start.resolve(&level)?;
        let circuit = behaviours.circuit(&level);
        world.logic = match world.authority {
            Authority::Alone | Authority::Host => Logic::start(circuit.clone(), circuit.connections.clone()),
            Authority::Guest => Logic::replica(circuit.clone()),
        };
        let id = world.own_player;
        let own = Player::spawn(&mut world, &level, id, Body::on(spawn_point.candidates[0].clone()), start.yaw);
        let mut play = Self {
            asset_generation: level.assets.generation(),
            day: Day::new(&level, spawn_point.candidates[0].zone().id()),
            level,
            source,
            world,
            players: Players { own, has_own: true, guests: BTreeMap::new() },
            hosting: None,
            replica: None,
            streaming: Streaming::new(prepared),
            behaviours,
            circuit,
            remains: Remains::default(),
            navigation: BTreeMap::new(),
            start,
            seconds_since_step: 0.0,
            is_jump_pending: false,
            is_use_pending: false,
            is_behind: false,
            kept_layers,
        };
        play.arrive(id, &spawn_point);
        play.world.update(0.0);
        play.level.assets.release_unused();
        Ok(play)
    }

    /// Whether a goal has ended play. Those who share a game go on, since they may still have things to show each
    /// other.
    fn is_over(&self) -> bool {
        self.finished_at().is_some() && !self.is_shared()
    }

    /// Lets some time pass, in as many steps as are due. `next_input` is asked before each.
    fn run_steps(
        &mut self,
        seconds: f64,
        mut next_input: impl FnMut(&mut Self) -> Input,
        mut after_step: impl FnMut(&mut Self),
    ) {
        if seconds.is_finite() {
            self.seconds_since_step += seconds.max(0.0);
        }
        while self.seconds_since_step >= Self::STEP - 1e-9 {
            self.seconds_since_step -= Self::STEP;
            let input = next_input(self);
            self.step(&input);
            after_step(self);
        }
        if let Some(replica) = &mut self.replica {
            replica.clock.compare(&mut self.world.time);
        }
    }
}
