//! A play-test: a disposable world made from a snapshot of a level, with a player in it.

use std::collections::VecDeque;
use std::sync::Arc;

use easy_ext::ext;
use engine_base::space::Bounds;
use engine_level::Level;
use engine_level::lighting::Lighting;
use engine_level::prelude::*;
use engine_level::scene::{Camera, Placed, Scene};
use engine_map::{ObjectId, Zone, ZoneId};
use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::behaviours::Behaviours;
use crate::day::Day;
use crate::navigation::{NavMesh, Purpose, way_for_patrol};
use crate::physics::{Body, Solids, Walker};
use crate::player::{Gait, Input, Player, offered};
use crate::start::{SpawnPoint, Start, StartError};
use crate::streaming::{Remains, SpawnContext, Streaming, ZoneActors};
use crate::wiring::{Arrival, Circuit, Logic};
use crate::world::{Event, LogEntry, World, WorldExt};

/// How many patrols are told their way in one step.
const WAYS_A_STEP: usize = 2;

/// A level being played. It cannot change the map that it came from, and dropping it drops its [`World`].
pub struct Play {
    level: Level,
    /// The level as it was last given, with the layers that are only for the editor.
    source: Level,
    /// The generation of the level's assets when the zones were last made from them.
    asset_generation: u64,
    world: World,
    player: Player,
    streaming: Streaming,
    day: Day,
    behaviours: Behaviours,
    circuit: Arc<Circuit>,
    remains: Remains,
    /// The navmesh of one location, by its index, once a patrol there has asked its way.
    navigation: Option<(usize, NavMesh)>,
    /// Where a player who has no checkpoint comes back.
    start: Start,
    /// What the player would use now, and the words that offer it.
    offer: Option<(ObjectId, String)>,
    /// What last killed the player, and how many times anything has.
    deaths: (Option<ObjectId>, u32),
    /// How many times the player has been put somewhere at once.
    arrivals: u32,
    seconds_since_step: f64,
    /// Whether a jump was asked for since the last step.
    is_jump_pending: bool,
    is_use_pending: bool,
    /// Whether the latest state of the map had nowhere to stand, and so was not taken in.
    is_behind: bool,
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

    fn step(&mut self, input: &Input) {
        let zone_before = self.zone().id();
        let input = if self.finished_at().is_some() { &Input::default() } else { input };
        self.player.step(&mut self.world, &self.level, input, Self::STEP);
        if input.interact
            && let Some((object, _)) = self.offer
        {
            self.world.logic.operate(object);
        }
        if let Some(feet) = self.player.flight
            && let Some(ground) = self.loaded_ground_at(feet.xz(), zone_before)
        {
            self.player.fly_over(ground);
        }
        self.update_streaming();
        self.world.update(Self::STEP);
        let (streaming, mut context) = self.streaming_and_context();
        streaming.follow_logic(&mut context);
        self.answer_patrols();
        let object = offered(&self.world, self.player.feet(), self.player.gaze());
        self.offer = object.and_then(|object| Some((object, self.circuit.part(object)?.prompt.clone()?)));
        self.follow_fate();
        if self.zone().id() != zone_before
            && let Some(number) = self.zone().number()
        {
            self.world.send(Event::EnteredZone(number));
        }
    }

    /// The ground of a loaded zone at an X and Z. Where zones overlap, `preferred` comes first.
    fn loaded_ground_at(&self, point: DVec2, preferred: ZoneId) -> Option<Walker> {
        let zones = &self.streaming.zones;
        let is_under = |zone: &&ZoneActors| zone.footprint().is_some_and(|footprint| footprint.contains(point));
        let preferred = self.level.map.zone_index(preferred).and_then(|index| zones.get(&index));
        let zone = &preferred.filter(is_under).or_else(|| zones.values().find(is_under))?.scene.zone;
        Walker::at(&self.level, zone, point - zone.centre().xz())
    }

    /// The streaming, and the rest of the game as it needs to see that.
    fn streaming_and_context(&mut self) -> (&mut Streaming, SpawnContext<'_>) {
        let Self { streaming, world, level, behaviours, circuit, remains, .. } = self;
        (streaming, SpawnContext { world, level, circuit, behaviours, remains })
    }

    fn update_streaming(&mut self) {
        let player = self.player.body.walker.clone();
        self.day.follow(&self.level, player.zone().id(), self.world.time());
        let (streaming, mut context) = self.streaming_and_context();
        streaming.update(&mut context, &player);
    }

    /// Finds the way for some of the patrols that have asked.
    fn answer_patrols(&mut self) {
        let map = &self.level.map;
        let Some(home) = map.zone_index(self.zone().id()).map(|index| map.locations().index_of_zone(index)) else {
            return;
        };
        self.navigation.take_if(|(location, _)| *location != home);
        for _ in 0..WAYS_A_STEP {
            let Some((actor, from, to)) = self.world.ways.asked.pop_front() else { return };
            let Some(answer) = self.world.ways.answers.get_mut(&actor) else { continue };
            let (_, mesh) = self.navigation.get_or_insert_with(|| {
                let scenes = self.streaming.zones.values().map(|zone| &zone.scene);
                (home, NavMesh::new(self.circuit.clone(), scenes, Purpose::Patrols))
            });
            *answer = Some(way_for_patrol(mesh, &self.world.logic, home, from, to));
        }
    }

    /// Kills the player or sends them elsewhere, if the logic or the game has said so.
    fn follow_fate(&mut self) {
        let mut destination = self.world.fate.destination.take().map(|arrival| SpawnPoint::of(&self.level, arrival));
        // One who flies is looking at the level, and one who has finished is safe.
        let is_mortal = !self.is_flying() && self.finished_at().is_none();
        if let Some(killer) = self.world.fate.killer.take().filter(|_| is_mortal) {
            self.deaths = (Some(killer), self.deaths.1 + 1);
            self.world.send(Event::Died);
            let checkpoint = self.world.fate.checkpoint.filter(|object| self.level.map.object(*object).is_some());
            destination = Some(match checkpoint {
                Some(object) => SpawnPoint::of(&self.level, Arrival::AtObject(object)),
                None => self.start.resolve(&self.level),
            });
        }
        match destination {
            Some(Ok(spawn_point)) => self.arrive(spawn_point),
            Some(Err(error)) => self.world.send(Event::Warning(format!("the player cannot be sent there: {error}"))),
            None => {}
        }
    }

    /// The object that the player would use now.
    pub(crate) fn offered(&self) -> Option<ObjectId> {
        self.offer.as_ref().map(|(object, _)| *object)
    }

    /// What last killed the player, and how many times anything has.
    pub(crate) fn deaths(&self) -> (Option<ObjectId>, u32) {
        self.deaths
    }

    pub(crate) fn arrivals(&self) -> u32 {
        self.arrivals
    }

    /// How far the player looks down, in radians.
    pub(crate) fn pitch(&self) -> f64 {
        -self.player.gaze().y.asin()
    }

    /// Takes the player elsewhere at once. They keep their yaw, unless a `player_start` has its own.
    pub fn go_to(&mut self, start: Start) -> Result<(), StartError> {
        let spawn_point = start.resolve(&self.level)?;
        self.arrive(spawn_point);
        Ok(())
    }

    fn arrive(&mut self, spawn_point: SpawnPoint) {
        self.player.teleport(spawn_point.first_body(), spawn_point.yaw);
        self.offer = None;
        self.arrivals += 1;
        self.world.senses.has_appeared = true;
        self.world.senses.carried_by = DVec3::ZERO;
        // What is solid there is only known once it has loaded.
        self.update_streaming();
        self.world.spawn_and_destroy();
        if let Some(body) = spawn_point.body_in_the_open(&self.world) {
            self.player.teleport(body, None);
        }
        self.player.update_actor(&mut self.world, 1.0);
    }

    /// Where the player's feet go in a later state of the map: to the same point of their zone, or else to its start.
    fn ground_after_edit(&self, level: &Level) -> Result<Walker, StartError> {
        let old_zone = self.player.body.walker.zone();
        let in_zone = (self.player.body.feet() - old_zone.centre()).xz();
        match level.map.zone(old_zone.id()).and_then(|zone| Walker::at(level, zone, in_zone)) {
            Some(walker) => Ok(walker),
            None => Ok(Start::default().resolve(level)?.candidates.swap_remove(0)),
        }
    }

    /// Puts the player on the ground of an edited map. One who stands on the ground rides with it, one on a bridge
    /// stays with that, and one who flies stays in the air.
    fn move_player_onto(&mut self, ground: Walker) {
        let old = &self.player.body;
        let is_on_the_ground = !old.is_off_the_land() && old.height - old.walker.position().y < 1e-6;
        let height_with_zone = old.height + ground.zone().centre().y - old.walker.zone().centre().y;
        let height = if is_on_the_ground { ground.position().y } else { height_with_zone };
        let mut body = Body::at_height(ground, height, old.is_underground);
        body.vertical_speed = old.vertical_speed;
        let flight = self.player.flight;
        self.player.teleport(body, None);
        if flight.is_some() {
            self.player.flight = flight;
            self.player.body.teleported_by = DVec3::ZERO;
        }
    }

    /// What has happened since this was last called, oldest first.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.world.events)
    }

    /// The words that offer the player something to use, such as "Pull". [`Input::interact`] takes the offer.
    pub fn prompt(&self) -> Option<&str> {
        self.offer.as_ref().filter(|_| self.finished_at().is_none()).map(|(_, words)| words.as_str())
    }

    /// The game time at which the player came to a goal. From then on they stand still, while the world goes on.
    pub fn finished_at(&self) -> Option<f64> {
        self.world.fate.finished_at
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
        self.player.feet()
    }

    /// Which way the player faces, in radians to the right of +Z.
    pub fn yaw(&self) -> f64 {
        self.player.yaw
    }

    /// Whether the player stands on the ground or on an object.
    pub fn is_standing(&self) -> bool {
        self.player.is_standing()
    }

    /// How the player gets about, to change.
    pub fn gait_mut(&mut self) -> &mut Gait {
        &mut self.player.gait
    }

    /// Whether the player flies, through everything and past every limit.
    pub fn is_flying(&self) -> bool {
        self.player.flight.is_some()
    }

    /// Starts or stops flying. One who stops drops, or with no zone below, goes back to the last ground flown over.
    pub fn set_flying(&mut self, is_flying: bool) {
        if is_flying { self.player.flight = Some(self.player.feet()) } else { self.player.land() }
    }

    /// Whether the camera is behind the player's figure, and not in its eyes.
    pub fn is_third_person(&self) -> bool {
        self.player.is_third_person
    }

    /// Puts the camera behind the player's figure, or in its eyes.
    pub fn set_third_person(&mut self, is_third_person: bool) {
        self.player.is_third_person = is_third_person;
    }

    /// The zone that the player is in.
    pub fn zone(&self) -> &Zone {
        self.player.body.walker.zone()
    }

    /// The hour in the player's location, from 0 to 24.
    pub fn hour(&self) -> f64 {
        self.day.hour(self.world.time())
    }

    /// Makes it this hour in the player's location. The clocks of the others move by as much.
    pub fn set_hour(&mut self, hour: f64) {
        self.day.set_hour(hour, self.world.time());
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
}

/// What the window and the editor can do with a [`Play`], beyond what a game can.
#[ext(PlayExt)]
pub impl Play {
    /// [`Play::start_with`] for a level whose scene is already built.
    fn start_from(level: Level, prepared: Scene, start: Start, behaviours: Behaviours) -> Result<Play, StartError> {
        let mut world = World::default();
        let source = level;
        let level = as_played(&source, &mut world);
        let spawn_point = start.resolve(&level)?;
        let circuit = behaviours.circuit(&level);
        world.logic = Logic::start(circuit.clone(), circuit.connections.clone());
        let player = Player::spawn(&mut world, &level, Body::on(spawn_point.candidates[0].clone()), start.yaw);
        let mut play = Self {
            asset_generation: level.assets.generation(),
            day: Day::new(&level, spawn_point.candidates[0].zone().id()),
            level,
            source,
            world,
            player,
            streaming: Streaming::new(prepared),
            behaviours,
            circuit,
            remains: Remains::default(),
            navigation: None,
            start,
            offer: None,
            deaths: (None, 0),
            arrivals: 0,
            seconds_since_step: 0.0,
            is_jump_pending: false,
            is_use_pending: false,
            is_behind: false,
        };
        play.arrive(spawn_point);
        play.world.update(0.0);
        play.level.assets.release_unused();
        Ok(play)
    }

    /// [`Play::update`], which calls `after_step` after each step.
    fn update_with(&mut self, input: &Input, seconds: f64, mut after_step: impl FnMut(&mut Self)) {
        self.player.look(input.look);
        self.is_jump_pending |= input.jump;
        self.is_use_pending |= input.interact;
        if seconds.is_finite() {
            self.seconds_since_step += seconds.max(0.0);
        }
        while self.seconds_since_step >= Self::STEP - 1e-9 {
            self.seconds_since_step -= Self::STEP;
            let jump = std::mem::take(&mut self.is_jump_pending) || input.jump;
            let interact = std::mem::take(&mut self.is_use_pending);
            self.step(&Input { jump, interact, ..*input });
            after_step(self);
        }
    }

    /// [`PlayExt::update_with`], where `pilot` gives the input for each step.
    fn update_piloted(
        &mut self,
        seconds: f64,
        mut pilot: impl FnMut(&Self) -> Input,
        mut after_step: impl FnMut(&mut Self),
    ) {
        self.seconds_since_step += seconds;
        while self.seconds_since_step >= Self::STEP - 1e-9 {
            self.seconds_since_step -= Self::STEP;
            let input = pilot(self);
            self.player.look(input.look);
            self.step(&input);
            after_step(self);
        }
    }

    /// Carries on in a later state of the same map. Only the actors of what has changed start afresh.
    fn follow(&mut self, level: &Level) {
        let asset_generation = level.assets.generation();
        let has_new_assets = self.asset_generation != asset_generation;
        self.asset_generation = asset_generation;
        if !has_new_assets && is_same_state(&self.source, level) {
            return;
        }
        self.source = level.clone();
        let level = &as_played(level, &mut self.world);
        let ground = match self.ground_after_edit(level) {
            Ok(ground) => ground,
            Err(error) => {
                // With nowhere to stand in the new map, the old one plays on.
                if !self.is_behind {
                    self.is_behind = true;
                    self.world.send(Event::Warning(format!("the game goes on without the latest edits: {error}")));
                }
                return;
            }
        };
        self.is_behind = false;
        let before = std::mem::replace(&mut self.level, level.clone());
        self.circuit = self.behaviours.circuit(level);
        let affected = self.world.logic.follow(self.circuit.clone());
        self.navigation = None;
        let (streaming, mut context) = self.streaming_and_context();
        streaming.follow_edit(&mut context, &before, has_new_assets, &affected);
        self.move_player_onto(ground);
        self.update_streaming();
        self.world.spawn_and_destroy();
    }

    /// The zones that have an actor, in file order.
    fn loaded_zones(&self) -> impl Iterator<Item = &Zone> {
        self.streaming.zones.values().map(|zone| &*zone.scene.zone)
    }

    /// The loaded zones whose objects are actors too, since the player is near.
    fn living_zones(&self) -> impl Iterator<Item = &Zone> {
        self.streaming.zones.values().filter(|zone| zone.is_alive()).map(|zone| &*zone.scene.zone)
    }

    /// The point of view, the game time and the things to draw, as they are between the last two steps.
    fn picture(&self) -> (Camera, f64, Vec<Placed>) {
        let blend = (self.seconds_since_step / Self::STEP).clamp(0.0, 1.0);
        let camera = match self.world.camera(blend) {
            Some((actor, camera)) if actor != self.player.actor => camera,
            // The player's own camera turns with the mouse between steps, which its component does not.
            _ => self.player.camera(blend),
        };
        let time = self.world.time() + (blend - 1.0) * Self::STEP;
        (camera, time, self.world.placed(blend).collect())
    }

    /// The sun, sky and fog at the game time that [`PlayExt::picture`] gave.
    fn lighting(&self, time: f64) -> Lighting {
        self.day.lighting(&self.level, time)
    }

    /// The latest events and actions of the level's logic, oldest first.
    fn log(&self) -> &VecDeque<LogEntry> {
        &self.world.log.entries
    }

    /// What a message calls an object of the level.
    fn title_of(&self, object: ObjectId) -> String {
        self.circuit.title(object)
    }

    /// The triangles that would stop the player, within some distance.
    fn colliders(&self, distance: f64) -> Vec<[DVec3; 3]> {
        let area = Bounds { min: self.position() - distance, max: self.position() + distance };
        self.world.within(area).triangles().collect()
    }
}

/// Whether two snapshots of a level share their zones, their images and their project.
fn is_same_state(one: &Level, other: &Level) -> bool {
    one.map.zones().iter().map(Arc::as_ptr).eq(other.map.zones().iter().map(Arc::as_ptr))
        && one.images.is_same(&other.images)
        && Arc::ptr_eq(&one.project, &other.project)
}

/// A level without the layers that are only for the editor. If damaged text keeps them in, the game is told.
fn as_played(level: &Level, world: &mut World) -> Level {
    level.without_editor_only_layers().unwrap_or_else(|error| {
        world.send(Event::Warning(format!("the layers that are only for the editor are shown too: {error}")));
        level.clone()
    })
}
