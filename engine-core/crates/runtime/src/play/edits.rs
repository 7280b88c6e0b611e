//! Takes the edits of a map into the game that is being played on it.

use std::sync::Arc;

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::EditError;
use glam::{DVec3, Vec3Swizzles};

use super::Play;
use crate::physics::{Body, Walker};
use crate::player::Player;
use crate::start::{Start, StartError};
use crate::world::{Authority, Event, World};

impl Play {
    pub(super) fn take_in(&mut self, level: &Level) {
        let asset_generation = level.assets.generation();
        let has_new_assets = self.asset_generation != asset_generation;
        self.asset_generation = asset_generation;
        if !has_new_assets && is_same_state(&self.source, level) {
            return;
        }
        self.source = level.clone();
        let (level, kept_layers) = as_played(level, &mut self.world);
        let level = &level;
        let grounds = self.players.all_mut().map(|player| ground_after_edit(&player.body, level));
        let grounds: Vec<_> = match grounds.collect() {
            Ok(grounds) => grounds,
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
        self.kept_layers = kept_layers;
        let before = std::mem::replace(&mut self.level, level.clone());
        self.circuit = self.behaviours.circuit(level);
        let affected = self.world.logic.follow(self.circuit.clone());
        self.navigation.clear();
        let (streaming, mut context) = self.streaming_and_context();
        streaming.follow_edit(&mut context, &before, has_new_assets, &affected);
        for (player, ground) in self.players.all_mut().zip(grounds) {
            move_onto(player, ground);
        }
        self.update_streaming();
        self.world.spawn_and_destroy();
    }
}

/// Where a body's feet go in a later state of the map: to the same point of their zone, or else to its start.
fn ground_after_edit(body: &Body, level: &Level) -> Result<Walker, StartError> {
    let old_zone = body.walker.zone();
    let in_zone = (body.feet() - old_zone.centre()).xz();
    match level.map.zone(old_zone.id()).and_then(|zone| Walker::at(level, zone, in_zone)) {
        Some(walker) => Ok(walker),
        None => Ok(Start::default().resolve(level)?.candidates.swap_remove(0)),
    }
}

/// Puts a player on the ground of an edited map. One who stands on the ground rides with it, one on a bridge stays with
/// that, and one who flies stays in the air.
fn move_onto(player: &mut Player, ground: Walker) {
    let old = &player.body;
    let is_on_the_ground = !old.is_off_the_land() && old.height - old.walker.position().y < 1e-6;
    let height_with_zone = old.height + ground.zone().centre().y - old.walker.zone().centre().y;
    let height = if is_on_the_ground { ground.position().y } else { height_with_zone };
    let mut body = Body::at_height(ground, height, old.is_underground);
    body.vertical_speed = old.vertical_speed;
    let flight = player.flight;
    player.teleport(body, None);
    if flight.is_some() {
        player.flight = flight;
        player.body.teleported_by = DVec3::ZERO;
    }
}

/// Whether two snapshots of a level share their zones, their images and their project.
fn is_same_state(one: &Level, other: &Level) -> bool {
    one.map.zones().iter().map(Arc::as_ptr).eq(other.map.zones().iter().map(Arc::as_ptr))
        && one.images.is_same(&other.images)
        && Arc::ptr_eq(&one.project, &other.project)
}

/// A level without the layers that are only for the editor. If damaged text keeps them in, the game is told, and the
/// cause is given too.
pub(super) fn as_played(level: &Level, world: &mut World) -> (Level, Option<EditError>) {
    match level.without_editor_only_layers() {
        Ok(played) => (played, None),
        Err(error) => {
            let outcome = match world.authority {
                Authority::Host => {
                    "guests do not get the latest edits, since the layers that are only for the editor are in"
                }
                Authority::Alone | Authority::Guest => "the layers that are only for the editor are shown too",
            };
            world.send(Event::Warning(format!("{outcome}: {error}")));
            (level.clone(), Some(error))
        }
    }
}
