//! Swings open about its origin while the player is within `Radius` and has what it `Needs`.

use engine_level::terrain::noise::smoothstep;
use engine_map::syntax::name::same_word;
use glam::DQuat;

use super::lock::Lock;
use super::proximity::is_player_within;
use crate::behaviours::spawning::Spawning;
use crate::world::{ActorBuilder, ActorId, Behaviour, Event, World};

pub const NAME: &str = "door";

/// How far it opens, in radians.
const SWING: f64 = 1.66;
const SECONDS_TO_OPEN: f64 = 0.6;

struct Door {
    lock: Lock,
    radius: f64,
    shut_rotation: DQuat,
    /// How far it has turned when it is wide open, in radians.
    open_angle: f64,
    /// From 0 when it is shut to 1 when it is wide open.
    openness: f64,
    was_player_near: bool,
    was_opening: bool,
}

pub fn make(spawning: &Spawning<'_>, actor: ActorBuilder) -> ActorBuilder {
    let door = Door {
        lock: Lock::of(spawning),
        radius: spawning.number("Radius").unwrap_or(3.0),
        shut_rotation: actor.pose().rotation,
        open_angle: if opens_outwards(spawning) { SWING } else { -SWING },
        openness: 0.0,
        was_player_near: false,
        was_opening: false,
    };
    actor.behaviour(door)
}

fn opens_outwards(spawning: &Spawning<'_>) -> bool {
    let Some(values) = spawning.values("Opens") else { return false };
    let way = values.join(" ");
    let is_outwards = same_word(&way, "outwards");
    if !is_outwards && !same_word(&way, "inwards") {
        spawning.warn("its Opens must be inwards or outwards");
    }
    is_outwards
}

impl Behaviour for Door {
    fn update(&mut self, me: ActorId, world: &mut World, seconds: f64) {
        let is_player_near = is_player_within(world, me, self.radius);
        let refusal = self.lock.refusal(world);
        let is_opening = is_player_near && refusal.is_none();
        match refusal {
            Some(refusal) if is_player_near && !self.was_player_near => world.send(refusal),
            None if is_opening && !self.was_opening => world.send(Event::Opened(me)),
            _ => {}
        }
        self.was_player_near = is_player_near;
        self.was_opening = is_opening;

        let change = if is_opening { seconds } else { -seconds } / SECONDS_TO_OPEN;
        self.openness = (self.openness + change).clamp(0.0, 1.0);
        let angle = smoothstep(self.openness, 0.0, 1.0) * self.open_angle;
        if let Some(actor) = world.actor_mut(me) {
            actor.pose.rotation = self.shut_rotation * DQuat::from_rotation_y(angle);
        }
    }
}
