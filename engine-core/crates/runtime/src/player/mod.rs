//! The player: a body with eyes and a figure, steered by input.
//!
//! Each step turns an [`Input`] into a move of the body, or of the feet alone in flight. The player's actor and
//! `camera` then follow, and never the other way round.

mod camera;
mod figure;
pub mod input;
mod reach;

use std::f64::consts::{FRAC_PI_2, PI};

use engine_assets::rig::Pace;
use engine_base::space::facing;
use engine_level::Level;
use engine_level::scene::Camera;
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use crate::physics::{Body, Walker};
use crate::pose::Pose;
use crate::stature::GRAVITY;
use crate::world::{Actor, ActorId, Component, ComponentId, World};
use camera::{BOOM_DIRECTION, PlayerCamera, room_for_boom};
use figure::Figure;

pub use figure::figure;
pub use input::{Gait, Input};
pub use reach::offered;

const EYE_HEIGHT: f64 = 1.7;
/// With a shorter boom than this, the figure would fill the picture.
const MIN_BOOM_TO_SHOW_FIGURE: f64 = 0.7;
/// How many times faster flying is than walking or running.
const FLYING_BOOST: f64 = 4.0;

/// A clip of the figure, and how fast it plays.
#[derive(Clone, Copy, PartialEq)]
struct Animation {
    pace: Pace,
    speed: f64,
}

const STANDING: Animation = Animation { pace: Pace::Idle, speed: 1.0 };
const WALKING: Animation = Animation { pace: Pace::Walk, speed: 1.7 };
const RUNNING: Animation = Animation { pace: Pace::Run, speed: 1.7 };
const IN_THE_AIR: Animation = Animation { pace: Pace::Walk, speed: 0.4 };

pub struct Player {
    pub actor: ActorId,
    pub body: Body,
    /// Where the feet are while flying. The body waits on the last ground flown over.
    pub flight: Option<DVec3>,
    pub gait: Gait,
    pub is_third_person: bool,
    pub yaw: f64,
    pitch: f64,
    /// The way that the figure faces.
    heading: DQuat,
    camera: PlayerCamera,
    /// How far the eyes lag below where a step up has put them.
    eye_lag: f64,
    animation: Animation,
    eyes: ComponentId,
    figure: ComponentId,
    appearance: Option<Figure>,
}

impl Player {
    pub fn spawn(world: &mut World, level: &Level, body: Body, yaw: f64) -> Self {
        let appearance = Figure::of(world, level);
        let mut figure = appearance.as_ref().map_or_else(Component::empty, Figure::component);
        figure.hidden = true;
        let mut builder = Actor::builder("player", Component::empty()).at(Pose::at(body.feet()));
        let figure = builder.attach(ComponentId::ROOT, figure);
        let eyes = builder.attach(ComponentId::ROOT, Component::camera());
        let actor = world.spawn(builder);
        world.player = Some(actor);
        Self {
            actor,
            camera: PlayerCamera::new(body.feet() + DVec3::Y * EYE_HEIGHT),
            body,
            flight: None,
            gait: Gait::default(),
            is_third_person: false,
            yaw,
            pitch: 0.0,
            heading: facing(yaw, 0.0),
            eye_lag: 0.0,
            animation: STANDING,
            eyes,
            figure,
            appearance,
        }
    }

    pub fn feet(&self) -> DVec3 {
        self.flight.unwrap_or(self.body.feet())
    }

    /// The way that they look.
    pub fn gaze(&self) -> DVec3 {
        facing(self.yaw, self.pitch) * DVec3::Z
    }

    /// Whether they stand on the ground or on an object.
    pub fn is_standing(&self) -> bool {
        self.flight.is_none() && !self.body.is_in_the_air()
    }

    /// Turns the view at once, and not at the next step, so that it follows the mouse at any frame rate.
    pub fn look(&mut self, by: DVec2) {
        if by.is_finite() {
            self.yaw += by.x;
            self.pitch = (self.pitch + by.y).clamp(0.01 - FRAC_PI_2, FRAC_PI_2 - 0.01);
        }
    }

    /// Puts them somewhere else at once, and ends any flight.
    pub fn teleport(&mut self, body: Body, yaw: Option<f64>) {
        let teleported_by = body.feet() - self.feet() + self.body.teleported_by;
        self.body = body;
        self.body.teleported_by = teleported_by;
        self.flight = None;
        if let Some(yaw) = yaw {
            self.yaw = yaw;
            self.heading = facing(yaw, 0.0);
        }
    }

    pub fn step(&mut self, world: &mut World, level: &Level, input: &Input, seconds: f64) {
        let speed = if input.run { self.gait.running_speed } else { self.gait.walking_speed };
        let mut local_velocity = input.movement.clamp_length_max(1.0).extend(0.0).xzy() * speed;
        if !local_velocity.is_finite() {
            local_velocity = DVec3::ZERO;
        }
        let velocity = facing(self.yaw, 0.0) * local_velocity;

        let set_out_from = self.feet() - self.body.teleported_by;
        let carried_by = std::mem::take(&mut world.senses.carried_by);
        if carried_by != DVec3::ZERO && self.flight.is_none() {
            self.body.carry(level, world, carried_by);
        }
        let was_standing = self.is_standing();
        let before = self.feet() - self.body.teleported_by;
        if let Some(feet) = &mut self.flight {
            let climb = if input.climb.is_nan() { 0.0 } else { input.climb.clamp(-1.0, 1.0) };
            *feet +=
                (facing(self.yaw, self.pitch) * local_velocity + DVec3::Y * climb * speed) * FLYING_BOOST * seconds;
        } else {
            let jump_speed = if input.jump { self.jump_speed() } else { None };
            self.body.advance(level, world, velocity.xz(), jump_speed, seconds);
        }
        let moved = self.feet() - self.body.teleported_by - before;
        world.senses.stride = self.feet() - self.body.teleported_by - set_out_from;
        world.senses.is_in_the_air = !self.is_standing();

        let took_a_stair = was_standing && self.is_standing() && moved.y.abs() > moved.xz().length() * 1.3 + 0.05;
        if took_a_stair {
            self.eye_lag += moved.y.clamp(-0.5, 0.5);
        }
        self.eye_lag *= (-14.0 * seconds).exp();
        if local_velocity != DVec3::ZERO {
            self.heading = self.heading.rotate_towards(facing(velocity.x.atan2(velocity.z), 0.0), 14.0 * seconds);
        }
        self.animate(world, moved.xz().length() / seconds, input.run);
        self.update_actor(world, seconds);
    }

    /// How fast they must leave the ground to reach the height of a jump, or `None` if they cannot jump.
    fn jump_speed(&self) -> Option<f64> {
        if self.gait.jump_height > 0.0 { Some((2.0 * GRAVITY * self.gait.jump_height).sqrt()) } else { None }
    }

    fn animate(&mut self, world: &mut World, ground_speed: f64, is_running: bool) {
        let animation = if self.flight.is_some() {
            STANDING
        } else if self.body.is_in_the_air() {
            IN_THE_AIR
        } else if ground_speed < 0.5 {
            STANDING
        } else if is_running {
            RUNNING
        } else {
            WALKING
        };
        if animation != self.animation
            && let Some(actor) = world.actor_mut(self.actor)
            && let Some(appearance) = &self.appearance
        {
            self.animation = animation;
            appearance.clips.play(actor, self.figure, animation.pace, animation.speed);
        }
    }

    /// Brings the actor and the camera up to date.
    pub fn update_actor(&mut self, world: &mut World, seconds: f64) {
        let teleported_by = std::mem::take(&mut self.body.teleported_by);
        let eyes = self.feet() + DVec3::Y * (EYE_HEIGHT - self.eye_lag);
        let room = if self.is_third_person { room_for_boom(world, eyes, facing(self.yaw, self.pitch)) } else { 0.0 };
        self.camera.step(eyes, room, teleported_by, seconds);

        let Some(actor) = world.actor_mut(self.actor) else { return };
        actor.pose = Pose { rotation: facing(self.yaw, 0.0), ..Pose::at(self.feet()) };
        if teleported_by != DVec3::ZERO {
            actor.jump_to(actor.pose);
        }
        let boom_length = self.camera.boom_length();
        let tilt = facing(0.0, self.pitch);
        let camera_location = DVec3::Y * EYE_HEIGHT + tilt * BOOM_DIRECTION * boom_length;
        actor.set_relative(self.eyes, Pose { rotation: tilt, ..Pose::at(camera_location) });
        // Models face -Z.
        let figure_rotation = actor.pose.rotation.inverse() * self.heading * DQuat::from_rotation_y(PI);
        let scale = DVec3::splat(self.appearance.as_ref().map_or(1.0, |appearance| appearance.scale));
        actor.set_relative(self.figure, Pose { rotation: figure_rotation, scale, ..Pose::IDENTITY });
        actor.set_hidden(self.figure, boom_length < MIN_BOOM_TO_SHOW_FIGURE);
    }

    /// Their camera at a point, from 0 to 1, between the step before the last and the last.
    pub fn camera(&self, blend: f64) -> Camera {
        self.camera.at(blend, facing(self.yaw, self.pitch))
    }

    /// Moves the body to the ground that they are flying over.
    pub fn fly_over(&mut self, ground: Walker) {
        let teleported_by = self.body.teleported_by;
        self.body = Body::on(ground);
        self.body.teleported_by = teleported_by;
    }

    /// Ends a flight. They drop if their body is right below, and else go back to it.
    pub fn land(&mut self) {
        let Some(feet) = self.flight else { return };
        let mut body = self.body.clone();
        if body.feet().xz().distance(feet.xz()) < 0.01 && feet.y > body.height {
            let teleported_by = body.teleported_by;
            body = Body::at_height(body.walker, feet.y, body.is_underground);
            body.teleported_by = teleported_by;
            body.vertical_speed = Some(0.0);
        }
        self.teleport(body, None);
    }
}
