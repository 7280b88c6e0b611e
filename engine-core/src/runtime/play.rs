//! A play-test: a disposable world made from a snapshot of a level, with a player in it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::player::Player;
use super::walker::Walker;
use super::{Actor, ActorId, Component, ComponentId, Input, Pose, World};
use crate::assets::Patience;
use crate::level::Level;
use crate::map::{Zone, ZoneId};
use crate::scene::{Scene, ZoneScene};
use crate::space::Side;

/// Where the player starts. The default is the middle of the first zone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Start {
    /// In this zone, on the free ground nearest to `at`, or to its middle.
    pub zone: Option<ZoneId>,
    /// X and Z in the world. With no `zone`, exactly here.
    pub at: Option<DVec2>,
    /// Radians to the right of +Z.
    pub yaw: f64,
}

/// Why play could not start.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The map has no zone, or not the one asked for.
    #[error("there is no zone to play in")]
    NoZone,
    /// No zone has ground under this point.
    #[error("no zone has ground at {}, {}", .0.x, .0.y)]
    NoGround(DVec2),
    /// All of this zone is blocked.
    #[error("{0} has no free ground to stand on")]
    AllBlocked(String),
}

/// A level being played. It cannot change the map that it came from.
pub struct Play {
    level: Level,
    world: World,
    player: Player,
    /// The actor of each loaded zone, by the zone's place in the map.
    loaded: BTreeMap<usize, ActorId>,
    /// Batches to take over instead of building them again.
    prepared: Scene,
}

impl Play {
    /// Loads what the player can see from the start, and puts them there.
    pub fn start(level: Level, start: Start) -> Result<Self, StartError> {
        Self::start_from(level, Scene::default(), start)
    }

    /// The same, for a level whose scene is already built.
    #[doc(hidden)]
    pub fn start_from(level: Level, prepared: Scene, start: Start) -> Result<Self, StartError> {
        let walker = first_footing(&level, &start)?;
        let mut world = World::default();
        let player = Player::spawn(&mut world, walker, start.yaw);
        let mut play = Self { level, world, player, loaded: BTreeMap::new(), prepared };
        play.load_around_player();
        play.world.update(0.0);
        Ok(play)
    }

    /// Moves the player, then updates the world.
    pub fn update(&mut self, input: &Input, seconds: f64) {
        let zone_before = self.zone().id();
        self.player.update(&mut self.world, &self.level, input, seconds);
        if self.zone().id() != zone_before {
            self.load_around_player();
        }
        self.world.update(seconds);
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
        self.player.walker.position()
    }

    /// Which way the player faces, in radians to the right of +Z.
    pub fn yaw(&self) -> f64 {
        self.player.yaw
    }

    /// The zone that the player is in.
    pub fn zone(&self) -> &Zone {
        self.player.walker.zone()
    }

    /// The zones that have an actor, in file order.
    pub fn loaded_zones(&self) -> impl Iterator<Item = &Zone> {
        self.loaded.keys().map(|&index| &*self.level.map.zones()[index])
    }

    /// Keeps loaded the player's location, and any other that their zone links to.
    fn load_around_player(&mut self) {
        let (map, here) = (&self.level.map, self.player.walker.zone());
        let near = Side::ALL.into_iter().filter_map(|side| map.neighbor(here, side)).chain([here]);
        let wanted: BTreeSet<usize> =
            near.filter_map(|zone| map.location_of(zone.id())).flat_map(|it| it.zones()).collect();
        for (_, actor) in self.loaded.extract_if(.., |index, _| !wanted.contains(index)) {
            self.world.destroy(actor);
        }
        for index in wanted {
            self.loaded.entry(index).or_insert_with(|| {
                let old = self.prepared.zones().get(index).map(|old| &**old);
                let scene = ZoneScene::build(&self.level, &map.zones()[index], old, Patience::Wait, &mut 0);
                let terrain = Component::drawing(scene.ground_batch.iter().cloned().collect());
                let mut zone = Actor::builder(scene.zone.title(), terrain).at(Pose::at(scene.zone.centre()));
                zone.attach(ComponentId::ROOT, Component::drawing(scene.scenery().cloned().collect()));
                self.world.spawn(zone)
            });
        }
    }
}

fn first_footing(level: &Level, start: &Start) -> Result<Walker, StartError> {
    let local = |zone: &Zone, at: DVec2| at - zone.centre().xz();
    let zone = match (start.zone, start.at) {
        (Some(zone), _) => level.map.zone(zone),
        (None, None) => level.map.zones().first(),
        (None, Some(at)) => {
            // A zone whose terrain model is lost has no known footprint, but can still be walked.
            let roughly_under = |zone: &&Arc<Zone>| {
                level.footprint(zone).is_none()
                    && level
                        .ground(zone, Patience::Wait)
                        .is_some_and(|ground| ground.footprint.contains(local(zone, at)))
            };
            let zone = level.zone_at(at).or_else(|| level.map.zones().iter().find(roughly_under));
            return zone.and_then(|zone| Walker::at(level, zone, local(zone, at))).ok_or(StartError::NoGround(at));
        }
    };
    let zone = zone.ok_or(StartError::NoZone)?;
    let middle = || level.footprint(zone).map_or(zone.centre().xz(), |footprint| footprint.centre());
    Walker::near(level, zone, local(zone, start.at.unwrap_or_else(middle)))
        .ok_or_else(|| StartError::AllBlocked(zone.title()))
}
