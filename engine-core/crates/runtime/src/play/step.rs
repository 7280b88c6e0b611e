//! One step of a game: the player moves, zones come and go, the world is updated, and the logic has its say.

use engine_level::prelude::*;
use engine_map::ZoneId;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Play;
use crate::navigation::{NavMesh, Purpose, way_for_patrol};
use crate::physics::Walker;
use crate::player::{Input, offered};
use crate::start::SpawnPoint;
use crate::streaming::{SpawnContext, Streaming, ZoneActors};
use crate::wiring::Arrival;
use crate::world::Event;

/// How many patrols are told their way in one step.
const WAYS_A_STEP: usize = 2;

impl Play {
    pub(super) fn step(&mut self, input: &Input) {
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
    pub(super) fn streaming_and_context(&mut self) -> (&mut Streaming, SpawnContext<'_>) {
        let Self { streaming, world, level, behaviours, circuit, remains, .. } = self;
        (streaming, SpawnContext { world, level, circuit, behaviours, remains })
    }

    pub(super) fn update_streaming(&mut self) {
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

    pub(super) fn arrive(&mut self, spawn_point: SpawnPoint) {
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
}
