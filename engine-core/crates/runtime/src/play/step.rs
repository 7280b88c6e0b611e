//! One step of a game: the players move, zones come and go, the world is updated, and the logic has its say.

use engine_map::ZoneId;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Play;
use crate::navigation::{NavMesh, Purpose, way_for_patrol};
use crate::physics::{Body, Walker};
use crate::player::{Input, Player, offered};
use crate::player_id::PlayerId;
use crate::replication::Command;
use crate::start::SpawnPoint;
use crate::streaming::{PlayerPlace, SpawnContext, Streaming, ZoneActors};
use crate::wiring::Destination;
use crate::world::Event;

/// How many patrols are told their way in one step.
const WAYS_A_STEP: usize = 2;

/// What moves a player in a step.
#[derive(Clone, Copy)]
pub(super) enum Control<'a> {
    Input(&'a Input),
    /// A guest's commands, of which a step may have none or several. The player flies only if that is allowed.
    Commands {
        commands: &'a [Command],
        may_fly: bool,
    },
}

impl Play {
    pub(super) fn step(&mut self, input: &Input) {
        if self.is_guest() {
            return self.step_as_guest(input);
        }
        let zones_before: Vec<_> = self.players.present().map(|own| (own.id, own.body.walker.zone().id())).collect();
        if self.players.has_own {
            let input = if self.is_over() { Input::default() } else { *input };
            self.move_player(self.players.own.id, Control::Input(&input));
        }
        self.move_guests();
        self.update_world();
        self.answer_patrols();
        for (id, zone_before) in zones_before {
            self.follow_fate(id);
            let zone = self.players.get(id).map(|player| player.body.walker.zone());
            if let Some(number) = zone.filter(|zone| zone.id() != zone_before).and_then(|zone| zone.number()) {
                self.world.send_to(id, Event::EnteredZone(number));
            }
        }
    }

    /// Moves a player, and has them use what they were offered.
    pub(super) fn move_player(&mut self, id: PlayerId, control: Control<'_>) {
        self.world.view_as(id);
        let Self { players, world, level, .. } = self;
        let Some(player) = players.get_mut(id) else { return };
        let zone_before = player.body.walker.zone().id();
        let set_out_from = player.unbroken_feet();
        player.ride(world, level);
        let mut interacts = false;
        let mut step = |player: &mut Player, input: &Input| {
            player.step(world, level, input, Self::STEP);
            interacts |= input.interact;
        };
        match control {
            Control::Input(input) => step(player, input),
            Control::Commands { commands, may_fly } => {
                for command in commands {
                    let input = command.steer(player, may_fly);
                    step(player, &input);
                }
            }
        }
        if let Some(presence) = world.presence_mut(id) {
            presence.senses.stride = player.unbroken_feet() - set_out_from;
            presence.senses.is_in_the_air = !player.is_standing();
        }
        player.update_actor(world, Self::STEP);
        if let Some((object, _)) = player.offer.as_ref().filter(|_| interacts) {
            world.logic.operate(*object, Some(id));
        }
        if let Some(feet) = player.flight
            && let Some(ground) = self.loaded_ground_at(feet.xz(), zone_before)
            && let Some(player) = self.players.get_mut(id)
        {
            player.fly_over(ground);
        }
    }

    /// Updates the zones and the actors around the players, and finds what each of those is offered.
    pub(super) fn update_world(&mut self) {
        self.update_streaming();
        self.world.update(Self::STEP);
        let (streaming, mut context) = self.streaming_and_context();
        streaming.follow_logic(&mut context);
        for player in self.players.all_mut() {
            self.world.view_as(player.id);
            let senses = self.world.presence(player.id).map(|presence| &presence.senses);
            let object = senses.and_then(|senses| offered(&self.world, senses, player.feet(), player.gaze()));
            player.offer = object.and_then(|object| Some((object, self.circuit.part(object)?.prompt.clone()?)));
        }
        self.world.view_as(self.players.own.id);
    }

    /// The ground of a loaded zone at an X and Z. Where zones overlap, `preferred` comes first.
    fn loaded_ground_at(&self, point: DVec2, preferred: ZoneId) -> Option<Walker> {
        let zones = &self.streaming.zones;
        let is_under = |zone: &&ZoneActors| {
            zone.footprint().is_some_and(|footprint| footprint.contains(point))
                && self.world.views.current().has(Some(zone.scene.zone.id()))
        };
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
        let Self { players, world, level, .. } = self;
        self.day.follow(level, players.own.body.walker.zone().id(), world.time());
        let mut places = Vec::new();
        for player in players.present() {
            let Some(place) = PlayerPlace::of(&level.map, &player.body.walker) else { continue };
            places.push(place);
            if let Some(presence) = world.presence_mut(player.id) {
                presence.location = place.location;
            }
        }
        if places.is_empty() {
            places.extend(PlayerPlace::of(&level.map, &players.own.body.walker));
        }
        let Some(first) = places.first() else { return };
        world.views.current = first.location;
        let (streaming, mut context) = self.streaming_and_context();
        streaming.update(&mut context, &places);
    }

    /// Finds the way for some of the patrols that have asked.
    fn answer_patrols(&mut self) {
        let world = &mut self.world;
        self.navigation.retain(|location, _| world.views.all.contains_key(location));
        for _ in 0..WAYS_A_STEP {
            let Some((actor, from, to)) = world.ways.asked.pop_front() else { return };
            let zone = world.actor(actor).and_then(|actor| actor.zone);
            let home = world.views.location_of(zone).unwrap_or(world.views.current);
            let Some(answer) = world.ways.answers.get_mut(&actor) else { continue };
            let mesh = self.navigation.entry(home).or_insert_with(|| {
                let scenes = self.streaming.zones.values().map(|zone| &zone.scene);
                NavMesh::new(self.circuit.clone(), scenes, Purpose::Patrols)
            });
            *answer = Some(way_for_patrol(mesh, &world.logic, home, from, to));
        }
    }

    /// Kills a player or sends them elsewhere, if the logic or the game has said so.
    fn follow_fate(&mut self, id: PlayerId) {
        let is_over = self.is_over();
        let (Some(player), Some(presence)) = (self.players.get_mut(id), self.world.presence_mut(id)) else { return };
        let fate = &mut presence.fate;
        let mut destination = fate.destination.take().map(|to| SpawnPoint::of(&self.level, to));
        // One who flies is looking at the level, and one who has finished is safe.
        let is_mortal = player.flight.is_none() && !is_over;
        if let Some(killer) = fate.killer.take().filter(|_| is_mortal) {
            player.deaths.count += 1;
            player.deaths.last = Some((killer, player.feet()));
            let checkpoint = fate.checkpoint.filter(|object| self.level.map.object(*object).is_some());
            self.world.send_to(id, Event::Died);
            destination = Some(match checkpoint {
                Some(object) => SpawnPoint::of(&self.level, Destination::AtObject(object)),
                None => self.start.resolve(&self.level),
            });
        }
        match destination {
            Some(Ok(spawn_point)) => self.arrive(id, &spawn_point),
            Some(Err(error)) => self.world.send(Event::Warning(format!("the player cannot be sent there: {error}"))),
            None => {}
        }
    }

    pub(super) fn arrive(&mut self, id: PlayerId, spawn_point: &SpawnPoint) {
        self.put_player(id, spawn_point.first_body(), spawn_point.yaw, Some(spawn_point));
    }

    /// Puts a player somewhere at once, or at another of the places of a spawn point if something solid is there.
    pub(super) fn put_player(&mut self, id: PlayerId, body: Body, yaw: Option<f64>, choices: Option<&SpawnPoint>) {
        let Some(player) = self.players.get_mut(id) else { return };
        player.teleport(body, yaw);
        player.offer = None;
        player.arrivals += 1;
        player.arrival_yaw = yaw;
        if let Some(presence) = self.world.presence_mut(id) {
            presence.senses.has_appeared = true;
            presence.senses.carried_by = DVec3::ZERO;
            presence.senses.platform = None;
        }
        // What is solid there is only known once it has loaded.
        self.update_streaming();
        self.world.spawn_and_destroy();
        self.world.view_as(id);
        let Some(player) = self.players.get_mut(id) else { return };
        if let Some(body) = choices.and_then(|choices| choices.body_in_the_open(&self.world)) {
            player.teleport(body, None);
        }
        player.update_actor(&mut self.world, 1.0);
        self.world.view_as(self.players.own.id);
    }
}
