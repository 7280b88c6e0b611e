//! What the window and the editor can do with a [`Play`], beyond what a game can.

use std::collections::VecDeque;

use easy_ext::ext;
use engine_base::space::Bounds;
use engine_level::Level;
use engine_level::lighting::Lighting;
use engine_level::scene::{Camera, Placed, Scene};
use engine_map::{ObjectId, Zone};
use glam::DVec3;

use super::Play;
use super::players::Participant;
use crate::behaviours::Behaviours;
use crate::physics::Solids;
use crate::player::{Input, spot_ahead};
use crate::start::{Start, StartError};
use crate::world::{LogEntry, World, WorldExt};

#[ext(PlayExt)]
pub impl Play {
    /// [`Play::start_with`] for a level whose scene is already built.
    fn start_from(level: Level, prepared: Scene, start: Start, behaviours: Behaviours) -> Result<Play, StartError> {
        Self::begin(World::default(), level, prepared, start, behaviours)
    }

    /// [`Play::update`], which calls `after_step` after each step.
    fn update_with(&mut self, input: &Input, seconds: f64, after_step: impl FnMut(&mut Self)) {
        self.players.own.look(input.look);
        self.is_jump_pending |= input.jump;
        self.is_use_pending |= input.interact;
        let next_input = |play: &mut Self| Input {
            jump: std::mem::take(&mut play.is_jump_pending) || input.jump,
            interact: std::mem::take(&mut play.is_use_pending),
            ..*input
        };
        self.run_steps(seconds, next_input, after_step);
    }

    /// [`PlayExt::update_with`], where `pilot` gives the input for each step.
    fn update_piloted(
        &mut self,
        seconds: f64,
        mut pilot: impl FnMut(&Self) -> Input,
        after_step: impl FnMut(&mut Self),
    ) {
        let next_input = |play: &mut Self| {
            let input = pilot(play);
            play.players.own.look(input.look);
            input
        };
        self.run_steps(seconds, next_input, after_step);
    }

    /// Carries on in a later state of the same map. Only the actors of what has changed start afresh.
    fn follow(&mut self, level: &Level) {
        self.take_in(level);
    }

    /// Every player, in the order of their ids.
    fn participants(&self) -> Vec<Participant> {
        self.list_participants()
    }

    /// Where the middle of the picture meets the ground or something solid.
    fn spot_ahead(&self) -> Option<DVec3> {
        let (camera, ..) = self.picture();
        spot_ahead(&self.world, camera.eye, camera.forward())
    }

    /// The furthest that the host has had to move a guest's own player from where that was predicted.
    fn largest_correction(&self) -> f64 {
        self.replica.as_ref().map_or(0.0, |replica| replica.largest_correction)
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
            Some((actor, camera)) if actor != self.players.own.avatar.actor => camera,
            // The player's own camera turns with the mouse between steps, which its component does not.
            _ => self.players.own.camera(blend),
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
