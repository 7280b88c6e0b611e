//! Walks round its `Route` at `Speed`, or else there and back over a `Distance`. It waits for a player in its way.

use engine_assets::rig::Pace;
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::proximity::is_player_within;
use crate::behaviours::spawning::Spawning;
use crate::pace_clips::PaceClips;
use crate::physics::BODY_HEIGHT;
use crate::world::{ActorBuilder, ActorId, Behaviour, ComponentId, Pose, World};

pub const NAME: &str = "patrol";

/// It stops for a player who is ahead of it and this near.
const WAITING_DISTANCE: f64 = 1.3;
/// How fast it turns, in radians a second.
const TURNING_SPEED: f64 = 6.0;
/// At this speed or more, it runs.
const RUNNING_SPEED: f64 = 3.5;

struct Patrol {
    speed: f64,
    /// `None` if its model cannot be read.
    clips: Option<PaceClips>,
    /// The X and Z of each waypoint in the world. The last is where it started.
    waypoints: Vec<DVec2>,
    next_waypoint: usize,
    /// How far above the ground it was placed. It is measured in the first update, once the ground is in the world.
    clearance: Option<f64>,
    /// `None` before the first update.
    was_walking: Option<bool>,
}

pub fn make(spawning: &Spawning<'_>, actor: ActorBuilder) -> ActorBuilder {
    let home = actor.pose();
    let speed = spawning.number("Speed").unwrap_or(1.5);
    let waypoints = waypoints(spawning, home);
    if speed <= 0.0 || waypoints.iter().all(|waypoint| waypoint.distance(home.location.xz()) < 0.01) {
        return actor;
    }
    let Spawning { level, object, .. } = spawning;
    let model =
        level.map.declaration(object.zone().id(), object.type_name()).and_then(|declared| level.model(declared).ok());
    let clips = model.map(|model| PaceClips::of(&model, level.project.object_type(object.type_name())));
    actor.behaviour(Patrol { speed, clips, waypoints, next_waypoint: 0, clearance: None, was_walking: None })
}

fn waypoints(spawning: &Spawning<'_>, home: Pose) -> Vec<DVec2> {
    // Models face -Z.
    let ahead = (home.rotation * DVec3::NEG_Z).xz().normalize_or_zero() * spawning.number("Distance").unwrap_or(6.0);
    let route = spawning.numbers("Route").unwrap_or(ahead.to_array().into());
    let (pairs, left_over) = route.as_chunks();
    if !left_over.is_empty() {
        spawning.warn("its Route must be pairs of X and Z");
    }
    let offsets = pairs.iter().copied().map(DVec2::from).chain([DVec2::ZERO]);
    offsets.map(|offset| home.location.xz() + offset).collect()
}

impl Behaviour for Patrol {
    fn update(&mut self, me: ActorId, world: &mut World, seconds: f64) {
        let Some(pose) = world.actor(me).map(|actor| actor.pose) else { return };
        let (direction, distance) = (self.waypoints[self.next_waypoint] - pose.location.xz()).normalize_and_length();
        let is_player_in_the_way = is_player_within(world, me, WAITING_DISTANCE)
            && world.towards_player(me).is_some_and(|to_player| to_player.xz().dot(direction) > 0.0);
        let is_walking = !is_player_in_the_way;
        let stride = if is_walking { (self.speed * seconds).min(distance) } else { 0.0 };
        if stride >= distance {
            self.next_waypoint = (self.next_waypoint + 1) % self.waypoints.len();
        }

        let measure_clearance = || world.ground_height(pose.location).map_or(0.0, |ground| pose.location.y - ground);
        let clearance = *self.clearance.get_or_insert_with(measure_clearance);
        let mut location = pose.location + (direction * stride).extend(0.0).xzy();
        // One who is in a cave keeps their own level.
        if let Some(ground) = world.ground_height(location).filter(|_| clearance > -BODY_HEIGHT) {
            location.y = ground + clearance;
        }

        let Some(actor) = world.actor_mut(me) else { return };
        let facing =
            if distance > 0.0 { DQuat::from_rotation_y((-direction.x).atan2(-direction.y)) } else { pose.rotation };
        actor.pose.location = location;
        actor.pose.rotation = pose.rotation.rotate_towards(facing, TURNING_SPEED * seconds);
        if self.was_walking.replace(is_walking) != Some(is_walking)
            && let Some(clips) = &self.clips
        {
            let pace = if self.speed >= RUNNING_SPEED { Pace::Run } else { Pace::Walk };
            clips.play(actor, ComponentId::ROOT, if is_walking { pace } else { Pace::Idle }, 1.0);
        }
    }
}
