//! The player: a body with eyes and a figure, steered by input.
//!
//! Each step turns an [`Input`] into a move of the body, or of the feet alone in flight. The player's `avatar` and
//! `camera` then follow, and never the other way round.

mod aim;
mod avatar;
mod camera;
mod figure;
pub mod input;
mod reach;

use std::f64::consts::FRAC_PI_2;

use engine_base::space::facing;
use engine_level::Level;
use engine_level::scene::Camera;
use engine_map::ObjectId;
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use crate::physics::{Body, Walker};
use crate::player_id::PlayerId;
use crate::pose::Pose;
use crate::stature::takeoff_speed;
use crate::world::World;
use camera::{BOOM_DIRECTION, PlayerCamera, room_for_boom};

pub use aim::spot_ahead;
pub use avatar::{Avatar, Motion, Stance};
pub use figure::figure;
pub use input::{Gait, Input};
pub use reach::offered;

const EYE_HEIGHT: f64 = 1.7;
/// With a shorter boom than this, the figure would fill the picture.
const MIN_BOOM_TO_SHOW_FIGURE: f64 = 0.7;
/// How many times faster flying is than walking or running.
const FLYING_BOOST: f64 = 4.0;

/// How fast the drawn place of a corrected player catches up, as a share of the rest each second.
const SMOOTHING_RATE: f64 = 10.0;

/// How fast the eyes catch up after a stair, as a share of the rest each second.
const EYE_RATE: f64 = 14.0;

/// How fast the figure turns, in radians a second.
const TURNING_SPEED: f64 = 14.0;

#[derive(Clone, Copy, Default)]
pub struct Deaths {
    pub count: u32,
    /// What killed them the last time, and where.
    pub last: Option<(ObjectId, DVec3)>,
}

pub struct Player {
    pub id: PlayerId,
    pub avatar: Avatar,
    pub body: Body,
    /// Where the feet are while flying. The body waits on the last ground flown over.
    pub flight: Option<DVec3>,
    pub gait: Gait,
    pub is_third_person: bool,
    pub yaw: f64,
    pub pitch: f64,
    /// What they would use now, and the words that offer it.
    pub offer: Option<(ObjectId, String)>,
    pub deaths: Deaths,
    /// How many times they have been put somewhere at once, and the way that they were turned the last time.
    pub arrivals: u32,
    pub arrival_yaw: Option<f64>,
    /// How far a guest's own player is drawn from where they are, so that a correction by the host is no jolt.
    pub smoothing: DVec3,
    /// The way that the figure faces.
    heading: DQuat,
    camera: PlayerCamera,
    /// How far the eyes lag below where a step up has put them.
    eye_lag: f64,
    motion: Motion,
}

impl Player {
    pub fn spawn(world: &mut World, level: &Level, id: PlayerId, body: Body, yaw: f64) -> Self {
        Self {
            id,
            avatar: Avatar::spawn(world, level, id, body.feet()),
            camera: PlayerCamera::new(body.feet() + DVec3::Y * EYE_HEIGHT),
            body,
            flight: None,
            gait: Gait::default(),
            is_third_person: false,
            yaw,
            pitch: 0.0,
            offer: None,
            deaths: Deaths::default(),
            arrivals: 0,
            arrival_yaw: None,
            smoothing: DVec3::ZERO,
            heading: facing(yaw, 0.0),
            eye_lag: 0.0,
            motion: Motion::Standing,
        }
    }

    pub fn feet(&self) -> DVec3 {
        self.flight.unwrap_or(self.body.feet())
    }

    /// The way that they look.
    pub fn gaze(&self) -> DVec3 {
        facing(self.yaw, self.pitch) * DVec3::Z
    }

    pub fn stance(&self) -> Stance {
        let Self { yaw, heading, motion, .. } = *self;
        Stance { zone: self.body.walker.zone().id(), feet: self.feet(), yaw, heading, motion }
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
        self.face(yaw);
    }

    /// Turns the view and the figure at once, if a way is given.
    pub fn face(&mut self, yaw: Option<f64>) {
        if let Some(yaw) = yaw {
            self.yaw = yaw;
            self.heading = facing(yaw, 0.0);
        }
    }

    /// Goes along with the platform that they are on, as far as that has moved since this was last called.
    pub fn ride(&mut self, world: &mut World, level: &Level) {
        let Some(presence) = world.presence_mut(self.id) else { return };
        let carried_by = std::mem::take(&mut presence.senses.carried_by);
        if carried_by != DVec3::ZERO && self.flight.is_none() {
            self.body.carry(level, world, carried_by);
        }
    }

    /// Where their feet would be if no link and no teleport had moved them since their actor was last updated.
    pub fn unbroken_feet(&self) -> DVec3 {
        self.feet() - self.body.teleported_by
    }

    /// Moves the body, or in flight the feet, and nothing else. Gives the velocity that the input asks for.
    pub fn advance(&mut self, world: &World, level: &Level, input: &Input, seconds: f64) -> DVec3 {
        let speed = if input.run { self.gait.running_speed } else { self.gait.walking_speed };
        let mut local_velocity = input.movement.clamp_length_max(1.0).extend(0.0).xzy() * speed;
        if !local_velocity.is_finite() {
            local_velocity = DVec3::ZERO;
        }
        let velocity = facing(self.yaw, 0.0) * local_velocity;
        if let Some(feet) = &mut self.flight {
            let climb = if input.climb.is_nan() { 0.0 } else { input.climb.clamp(-1.0, 1.0) };
            *feet +=
                (facing(self.yaw, self.pitch) * local_velocity + DVec3::Y * climb * speed) * FLYING_BOOST * seconds;
        } else {
            let jump_speed = (input.jump && self.gait.jump_height > 0.0).then(|| takeoff_speed(self.gait.jump_height));
            self.body.advance(level, world, velocity.xz(), jump_speed, seconds);
        }
        velocity
    }

    /// [`Player::advance`], with the eyes and the figure following.
    pub fn step(&mut self, world: &World, level: &Level, input: &Input, seconds: f64) {
        let was_standing = self.is_standing();
        let before = self.unbroken_feet();
        let velocity = self.advance(world, level, input, seconds);
        let moved = self.unbroken_feet() - before;

        let took_a_stair = was_standing && self.is_standing() && moved.y.abs() > moved.xz().length() * 1.3 + 0.05;
        if took_a_stair {
            self.eye_lag += moved.y.clamp(-0.5, 0.5);
        }
        self.eye_lag *= (-EYE_RATE * seconds).exp();
        self.smoothing *= (-SMOOTHING_RATE * seconds).exp();
        if velocity != DVec3::ZERO {
            self.heading =
                self.heading.rotate_towards(facing(velocity.x.atan2(velocity.z), 0.0), TURNING_SPEED * seconds);
        }
        self.motion = if self.flight.is_some() {
            Motion::Flying
        } else if self.body.is_in_the_air() {
            Motion::InTheAir
        } else if moved.xz().length() / seconds < 0.5 {
            Motion::Standing
        } else if input.run {
            Motion::Running
        } else {
            Motion::Walking
        };
    }

    /// Brings the actor and the camera up to date.
    pub fn update_actor(&mut self, world: &mut World, seconds: f64) {
        let teleported_by = std::mem::take(&mut self.body.teleported_by);
        let stance = Stance { feet: self.feet() + self.smoothing, ..self.stance() };
        self.avatar.show(world, &stance, teleported_by != DVec3::ZERO);
        let Some(camera) = self.avatar.eyes else { return };

        let eyes = stance.feet + DVec3::Y * (EYE_HEIGHT - self.eye_lag);
        let room = if self.is_third_person { room_for_boom(world, eyes, facing(self.yaw, self.pitch)) } else { 0.0 };
        self.camera.step(eyes, room, teleported_by, seconds);
        let boom_length = self.camera.boom_length();
        self.avatar.set_figure_hidden(world, boom_length < MIN_BOOM_TO_SHOW_FIGURE);
        if let Some(actor) = world.actor_mut(self.avatar.actor) {
            let tilt = facing(0.0, self.pitch);
            let location = DVec3::Y * EYE_HEIGHT + tilt * BOOM_DIRECTION * boom_length;
            actor.set_relative(camera, Pose { rotation: tilt, ..Pose::at(location) });
        }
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

    /// Starts or stops flying.
    pub fn set_flying(&mut self, is_flying: bool) {
        if is_flying { self.flight = Some(self.feet()) } else { self.land() }
    }

    /// Ends a flight. They drop if their body is right below, and else go back to it.
    fn land(&mut self) {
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
