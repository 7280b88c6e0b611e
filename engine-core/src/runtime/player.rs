//! The player: a walker with eyes, steered by input.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::walker::Walker;
use super::{Actor, ActorId, Component, ComponentId, Pose, World};
use crate::level::Level;
use crate::space::facing;

const EYE_HEIGHT: f64 = 1.7;

/// What the person playing asks for during one update.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// To the right and forwards, each from -1 to 1.
    pub movement: DVec2,
    /// Radians to turn right, and to look down.
    pub look: DVec2,
    /// Run rather than walk.
    pub run: bool,
}

impl Input {
    /// Units a second.
    pub const WALKING_SPEED: f64 = 5.0;
    /// Units a second.
    pub const RUNNING_SPEED: f64 = 12.0;
}

pub struct Player {
    pub actor: ActorId,
    pub walker: Walker,
    pub yaw: f64,
    pitch: f64,
    eyes: ComponentId,
}

impl Player {
    pub fn spawn(world: &mut World, walker: Walker, yaw: f64) -> Self {
        let mut builder = Actor::builder("player", Component::empty()).at(body_pose(&walker, yaw));
        let eyes = builder.attach(ComponentId::ROOT, Component::camera().at(eye_pose(0.0)));
        Self { actor: world.spawn(builder), walker, yaw, pitch: 0.0, eyes }
    }

    pub fn update(&mut self, world: &mut World, level: &Level, input: &Input, seconds: f64) {
        self.yaw += input.look.x;
        self.pitch = (self.pitch + input.look.y).clamp(0.01 - FRAC_PI_2, FRAC_PI_2 - 0.01);
        let speed = if input.run { Input::RUNNING_SPEED } else { Input::WALKING_SPEED };
        let heading = facing(self.yaw, 0.0) * input.movement.clamp_length_max(1.0).extend(0.0).xzy();
        self.walker.walk(level, heading.xz() * speed * seconds);
        if let Some(actor) = world.actor_mut(self.actor) {
            actor.pose = body_pose(&self.walker, self.yaw);
            actor.set_relative(self.eyes, eye_pose(self.pitch));
        }
    }
}

fn body_pose(walker: &Walker, yaw: f64) -> Pose {
    Pose { rotation: facing(yaw, 0.0), ..Pose::at(walker.position()) }
}

fn eye_pose(pitch: f64) -> Pose {
    Pose { rotation: facing(0.0, pitch), ..Pose::at(DVec3::Y * EYE_HEIGHT) }
}
