//! A play-test: a disposable world made from a snapshot of a level, with a player in it.

use std::collections::HashSet;
use std::sync::Arc;

use easy_ext::ext;
use engine_base::space::Bounds;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::{Camera, Placed, Scene};
use engine_map::{ObjectId, Zone};
use glam::{DVec3, Vec3Swizzles};

use super::body::Body;
use super::obstacles::Obstacles;
use super::player::Player;
use super::start::Footings;
use super::streaming::Streaming;
use super::walker::Walker;
use super::zone_actors::{Stage, ZoneActors};
use super::{Behaviours, Event, Gait, Input, Start, StartError, World};
use crate::world::WorldExt;

/// A level being played. It cannot change the map that it came from, and dropping it drops its [`World`].
pub struct Play {
    level: Level,
    /// Of the level's assets, when the zones were last made from them.
    generation: u64,
    world: World,
    player: Player,
    streaming: Streaming,
    behaviours: Behaviours,
    gone: HashSet<ObjectId>,
    /// Seconds that have passed since the last step.
    owed: f64,
    /// A jump that was asked for between two steps.
    should_jump: bool,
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
        self.player.step(&mut self.world, &self.level, input, Self::STEP);
        let (level, streaming) = (&self.level, &self.streaming);
        self.player.follow_flight(|point| {
            let is_under = |zone: &&ZoneActors| zone.footprint().is_some_and(|it| it.contains(point));
            let own = level.map.zone_index(zone_before).and_then(|index| streaming.zones.get(&index));
            let zone = &own.into_iter().chain(streaming.zones.values()).find(is_under)?.scene.zone;
            Walker::at(level, zone, point - zone.centre().xz())
        });
        self.stream();
        self.world.update(Self::STEP);
        if let Some((number, at)) = self.world.destination.take() {
            let zone = self.level.map.zone_numbered(number);
            let start =
                zone.map(|zone| Start { zone: Some(zone.id()), at: at.map(|at| at + zone.centre().xz()), yaw: 0.0 });
            if let Err(error) = start.ok_or(StartError::NoZone).and_then(|start| self.go_to(start)) {
                self.world.send(Event::Warning(format!("the player cannot be sent to zone {number}: {error}")));
            }
        }
        if let Some(number) = self.zone().number().filter(|_| self.zone().id() != zone_before) {
            self.world.send(Event::EnteredZone(number));
        }
    }

    fn stream(&mut self) {
        let Self { world, level, behaviours, gone, streaming, player, .. } = self;
        streaming.keep_up(&mut Stage { world, level, behaviours, gone }, &player.body.walker);
    }

    /// Takes the player elsewhere at once. They keep their yaw, unless a `player_start` has its own.
    pub fn go_to(&mut self, start: Start) -> Result<(), StartError> {
        start.footings(&self.level).map(|footings| self.arrive(footings))
    }

    /// What is solid there is only known once it has loaded.
    fn arrive(&mut self, Footings { walkers, yaw, height }: Footings) {
        let body = Body::on(walkers[0].clone());
        self.player.arrive(height.map_or(body.clone(), |height| Body { height, rising: Some(0.0), ..body }), yaw);
        self.stream();
        self.world.spawn_and_destroy();
        // A `player_start` may be indoors on purpose.
        let open = walkers
            .into_iter()
            .map(Body::on)
            .take_while(|_| yaw.is_none())
            .find(|body| body.is_in_the_open(&self.world));
        open.into_iter().for_each(|body| self.player.arrive(body, None));
        self.player.show(&mut self.world, 1.0);
    }

    /// What has happened since this was last called, oldest first.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.world.events)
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
        self.player.flight.is_none() && self.player.body.rising.is_none()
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

    /// Whether a worker is loading a location.
    pub fn is_loading(&self) -> bool {
        self.streaming.is_loading()
    }

    /// Waits for the locations that are loading, and takes them in.
    pub fn finish_loading(&mut self) {
        let Self { world, level, behaviours, gone, streaming, .. } = self;
        streaming.adopt(&mut Stage { world, level, behaviours, gone }, |_, _| true);
    }
}

#[ext(PlayExt)]
pub impl Play {
    /// [`Play::start_with`] for a level whose scene is already built.
    fn start_from(level: Level, prepared: Scene, start: Start, behaviours: Behaviours) -> Result<Play, StartError> {
        let (footings, mut world, mut streaming) = (start.footings(&level)?, World::default(), Streaming::default());
        world.follow_project(&level.project);
        let player = Player::spawn(&mut world, &level, Body::on(footings.walkers[0].clone()), start.yaw);
        streaming.prepared = prepared;
        let (generation, (gone, owed, should_jump, is_behind)) = (level.assets.generation(), Default::default());
        let mut play =
            Self { level, generation, world, player, streaming, behaviours, gone, owed, should_jump, is_behind };
        play.arrive(footings);
        play.world.update(0.0);
        play.level.assets.release_unused();
        Ok(play)
    }

    /// [`Play::update`], which calls `after_step` after each step.
    fn update_with(&mut self, input: &Input, seconds: f64, mut after_step: impl FnMut(&mut Self)) {
        self.player.look(input.look);
        (self.owed, self.should_jump) =
            (self.owed + if seconds.is_finite() { seconds.max(0.0) } else { 0.0 }, self.should_jump || input.jump);
        while self.owed >= Self::STEP - 1e-9 {
            self.owed -= Self::STEP;
            let jump = std::mem::take(&mut self.should_jump) || input.jump;
            self.step(&Input { jump, ..*input });
            after_step(self);
        }
    }

    /// Carries on in a later state of the same map. Only the actors of what has changed start afresh.
    fn follow(&mut self, level: &Level) {
        let is_same_map = self.level.map.zones().iter().map(Arc::as_ptr).eq(level.map.zones().iter().map(Arc::as_ptr));
        let has_new_assets =
            std::mem::replace(&mut self.generation, level.assets.generation()) != level.assets.generation();
        let is_same = is_same_map
            && !has_new_assets
            && self.level.images.is_same(&level.images)
            && Arc::ptr_eq(&self.level.project, &level.project);
        let (old, feet) = (self.player.body.walker.zone(), self.player.body.feet());
        let stays = || level.map.zone(old.id()).and_then(|zone| Walker::at(level, zone, (feet - old.centre()).xz()));
        if is_same {
            return;
        }
        let Some(walker) = stays().or_else(|| Start::default().footings(level).ok()?.walkers.into_iter().next()) else {
            // With nowhere to stand in the new map, the old one plays on.
            if !std::mem::replace(&mut self.is_behind, true)
                && let Err(error) = Start::default().footings(level)
            {
                self.world.send(Event::Warning(format!("the game goes on without the latest edits: {error}")));
            }
            return;
        };
        self.is_behind = false;
        // One who stands on the ground rides with it, and one on a bridge stays with that.
        let is_grounded = feet.y - self.player.body.walker.position().y < 1e-6;
        let lifted = feet.y + walker.zone().centre().y - old.centre().y;
        let height = if is_grounded { walker.position().y } else { lifted.max(walker.position().y) };
        let before = std::mem::replace(&mut self.level, level.clone());
        let Self { world, level, behaviours, gone, streaming, player, .. } = self;
        world.follow_project(&level.project);
        streaming.prepared = Scene::default();
        streaming.follow(&mut Stage { world, level, behaviours, gone }, &before, has_new_assets);
        let flight = player.flight;
        player.arrive(Body { height, rising: player.body.rising, ..Body::on(walker) }, None);
        if flight.is_some() {
            (player.flight, player.body.carried) = (flight, DVec3::ZERO);
        }
        self.stream();
        self.world.spawn_and_destroy();
    }

    /// The zones that have an actor, in file order.
    fn loaded_zones(&self) -> impl Iterator<Item = &Zone> {
        self.streaming.zones.values().map(|zone| &*zone.scene.zone)
    }

    /// Those of them whose objects are actors too, since the player is near.
    fn living_zones(&self) -> impl Iterator<Item = &Zone> {
        self.streaming.zones.values().filter(|zone| zone.is_alive()).map(|zone| &*zone.scene.zone)
    }

    /// The point of view, the game time and the things to draw, as they are between the last two steps.
    fn picture(&self) -> (Camera, f64, Vec<Placed>) {
        let blend = (self.owed / Self::STEP).clamp(0.0, 1.0);
        let camera = self.world.camera(blend).filter(|(actor, _)| *actor != self.player.actor);
        let time = self.world.time() + (blend - 1.0) * Self::STEP;
        (
            camera.map_or_else(|| self.player.camera(blend), |(_, camera)| camera),
            time,
            self.world.placed(blend).collect(),
        )
    }

    /// The triangles that would stop the player, within some distance.
    fn colliders(&self, distance: f64) -> Vec<[DVec3; 3]> {
        Obstacles::within(&self.world, Bounds { min: self.position() - distance, max: self.position() + distance })
            .triangles()
            .collect()
    }
}
