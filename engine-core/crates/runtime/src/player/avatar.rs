//! The actor that stands for a player, with its figure.

use std::f64::consts::PI;

use engine_assets::rig::Pace;
use engine_base::space::facing;
use engine_level::Level;
use engine_map::ZoneId;
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::figure::Figure;
use crate::player_id::PlayerId;
use crate::pose::Pose;
use crate::world::{Actor, ActorId, Component, ComponentId, World};

/// What a figure is seen doing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Motion {
    Standing,
    Walking,
    Running,
    InTheAir,
    Flying,
}

impl Motion {
    /// The clip that shows it, and how fast that plays.
    fn clip(self) -> (Pace, f64) {
        match self {
            Self::Standing | Self::Flying => (Pace::Idle, 1.0),
            Self::Walking => (Pace::Walk, 1.7),
            Self::Running => (Pace::Run, 1.7),
            Self::InTheAir => (Pace::Walk, 0.4),
        }
    }

    pub fn is_on_foot(self) -> bool {
        !matches!(self, Self::InTheAir | Self::Flying)
    }
}

/// How a player is seen from outside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stance {
    pub zone: ZoneId,
    pub feet: DVec3,
    /// The way that they look, and the way that their figure faces.
    pub yaw: f64,
    pub heading: DQuat,
    pub motion: Motion,
}

pub struct Avatar {
    pub actor: ActorId,
    /// The camera, which only a program's own player has.
    pub eyes: Option<ComponentId>,
    figure: ComponentId,
    appearance: Option<Figure>,
    motion: Motion,
}

impl Avatar {
    /// Adds a player to the world. Their figure starts hidden.
    pub fn spawn(world: &mut World, level: &Level, player: PlayerId, feet: DVec3) -> Self {
        let appearance = Figure::of(world, level);
        let mut figure = appearance.as_ref().map_or_else(Component::empty, Figure::component);
        figure.hidden = true;
        let mut builder = Actor::builder("player", Component::empty()).at(Pose::at(feet));
        let figure = builder.attach(ComponentId::ROOT, figure);
        let eyes = (player == world.own_player).then(|| builder.attach(ComponentId::ROOT, Component::camera()));
        let actor = world.spawn(builder);
        world.add_player(player, actor);
        Self { actor, eyes, figure, appearance, motion: Motion::Standing }
    }

    /// Moves the actor and animates its figure. One who `has_jumped` is not drawn on the way.
    pub fn show(&mut self, world: &mut World, stance: &Stance, has_jumped: bool) {
        let Some(actor) = world.actor_mut(self.actor) else { return };
        actor.zone = Some(stance.zone);
        actor.pose = Pose { rotation: facing(stance.yaw, 0.0), ..Pose::at(stance.feet) };
        if has_jumped {
            actor.jump_to(actor.pose);
        }
        // Models face -Z.
        let rotation = actor.pose.rotation.inverse() * stance.heading * DQuat::from_rotation_y(PI);
        let scale = DVec3::splat(self.appearance.as_ref().map_or(1.0, |appearance| appearance.scale));
        actor.set_relative(self.figure, Pose { rotation, scale, ..Pose::IDENTITY });
        if std::mem::replace(&mut self.motion, stance.motion) != stance.motion
            && let Some(appearance) = &self.appearance
        {
            let (pace, speed) = stance.motion.clip();
            appearance.clips.play(actor, self.figure, pace, speed);
        }
    }

    pub fn set_figure_hidden(&self, world: &mut World, is_hidden: bool) {
        if let Some(actor) = world.actor_mut(self.actor) {
            actor.set_hidden(self.figure, is_hidden);
        }
    }
}
