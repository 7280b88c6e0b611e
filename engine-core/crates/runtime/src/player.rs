//! The player: a body with eyes and a figure, steered by input.

use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::{Arc, LazyLock};

use easy_ext::ext;
use engine_assets::{Model, model_from_bytes};
use engine_base::space::{Bounds, facing};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::Camera;
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::body::{Body, GRAVITY};
use super::obstacles::Obstacles;
use super::walker::Walker;
use super::{Actor, ActorId, Component, ComponentId, Event, Pose, World};

const EYE_HEIGHT: f64 = 1.7;
/// How far behind the eyes a third-person camera is, with nothing in its way.
const BOOM: f64 = 5.5;
/// The way from the eyes to that camera, which looks over the figure's head.
const BEHIND: DVec3 = DVec3::new(0.0, 0.14, -0.99);
/// Nearer than this, the figure would fill the picture.
const SHORTEST_BOOM: f64 = 0.7;
const FLYING_BOOST: f64 = 4.0;

/// What the person playing asks for during one update. To make one, set the fields of `Input::default()`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// To the right and forwards, each from -1 to 1.
    pub movement: DVec2,
    /// Radians to turn right, and to look down.
    pub look: DVec2,
    /// Run rather than walk.
    pub run: bool,
    /// Leave the ground, if on it.
    pub jump: bool,
    /// Upwards while flying, from -1 to 1.
    pub climb: f64,
}

#[ext(InputExt)]
pub impl Input {
    /// The usual one, in units a second.
    const WALKING_SPEED: f64 = 5.0;

    /// The usual one, in units a second.
    const RUNNING_SPEED: f64 = 12.0;
}

/// How the player gets about.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gait {
    /// In units a second.
    pub walking_speed: f64,
    /// In units a second.
    pub running_speed: f64,
    /// In units.
    pub jump_height: f64,
}

impl Default for Gait {
    fn default() -> Self {
        Self { walking_speed: Input::WALKING_SPEED, running_speed: Input::RUNNING_SPEED, jump_height: 1.2 }
    }
}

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
    /// The eyes and the boom's length, at the step before the last and at the last.
    views: [(DVec3, f64); 2],
    /// How far the eyes lag below where a step up has put them.
    crouch: f64,
    /// The figure's clip, and its speed.
    clip: (&'static str, f64),
    eyes: ComponentId,
    figure: ComponentId,
}

impl Player {
    pub fn spawn(world: &mut World, level: &Level, body: Body, yaw: f64) -> Self {
        let own = level.project.player_model.as_ref().map(|path| level.assets.model(path));
        let own = own
            .and_then(|it| it.map_err(|error| world.send(Event::Warning(format!("the player's model: {error}")))).ok());
        let mut builder = Actor::builder("player", Component::empty()).at(Pose::at(body.feet()));
        let mut figure =
            own.or_else(|| FIGURE.clone()).map_or(Component::empty(), |model| Component::skeletal_mesh(model, "stand"));
        figure.hidden = true;
        let (figure, eyes) =
            (builder.attach(ComponentId::ROOT, figure), builder.attach(ComponentId::ROOT, Component::camera()));
        let (actor, views) = (world.spawn(builder), [(body.feet() + DVec3::Y * EYE_HEIGHT, 0.0); 2]);
        world.player = Some(actor);
        let (flight, gait, is_third_person, pitch, crouch) = Default::default();
        Self {
            actor,
            body,
            flight,
            gait,
            is_third_person,
            yaw,
            pitch,
            heading: facing(yaw, 0.0),
            views,
            crouch,
            clip: ("stand", 1.0),
            eyes,
            figure,
        }
    }

    pub fn feet(&self) -> DVec3 {
        self.flight.unwrap_or(self.body.feet())
    }

    /// At once, and not at the next step, so that the view follows the mouse at any frame rate.
    pub fn look(&mut self, by: DVec2) {
        let by = if by.is_finite() { by } else { DVec2::ZERO };
        (self.yaw, self.pitch) = (self.yaw + by.x, (self.pitch + by.y).clamp(0.01 - FRAC_PI_2, FRAC_PI_2 - 0.01));
    }

    /// Puts them somewhere else at once.
    pub fn arrive(&mut self, body: Body, yaw: Option<f64>) {
        let carried = body.feet() - self.feet() + self.body.carried;
        (self.body, self.flight) = (Body { carried, ..body }, None);
        if let Some(yaw) = yaw {
            (self.yaw, self.heading) = (yaw, facing(yaw, 0.0));
        }
    }

    pub fn step(&mut self, world: &mut World, level: &Level, input: &Input, seconds: f64) {
        let speed = if input.run { self.gait.running_speed } else { self.gait.walking_speed };
        let wish = Some(input.movement.clamp_length_max(1.0).extend(0.0).xzy() * speed)
            .filter(|it| it.is_finite())
            .unwrap_or_default();
        let (before, was_standing, velocity) =
            (self.feet() - self.body.carried, self.body.rising.is_none(), facing(self.yaw, 0.0) * wish);
        match &mut self.flight {
            Some(feet) => {
                let climb = if input.climb.is_nan() { 0.0 } else { input.climb.clamp(-1.0, 1.0) };
                *feet += (facing(self.yaw, self.pitch) * wish + DVec3::Y * climb * speed) * FLYING_BOOST * seconds
            }
            None => {
                let jump =
                    (input.jump && self.gait.jump_height > 0.0).then(|| (2.0 * GRAVITY * self.gait.jump_height).sqrt());
                self.body.advance(level, world, (velocity.xz(), jump), seconds);
            }
        }
        let moved = self.feet() - self.body.carried - before;
        let is_step = was_standing
            && self.flight.is_none()
            && self.body.rising.is_none()
            && moved.y.abs() > moved.xz().length() * 1.3 + 0.05;
        self.crouch = (self.crouch + if is_step { moved.y.clamp(-0.5, 0.5) } else { 0.0 }) * (-14.0 * seconds).exp();
        if wish != DVec3::ZERO {
            self.heading = self.heading.rotate_towards(facing(velocity.x.atan2(velocity.z), 0.0), 14.0 * seconds);
        }
        let clip = match moved.xz().length() / seconds {
            _ if self.flight.is_some() => ("stand", 1.0),
            _ if self.body.rising.is_some() => ("walk", 0.4),
            ..0.5 => ("stand", 1.0),
            _ => ("walk", if input.run { 2.6 } else { 1.7 }),
        };
        if let Some(actor) = world.actor_mut(self.actor).filter(|_| std::mem::replace(&mut self.clip, clip) != clip) {
            actor.play_clip(self.figure, clip.0, clip.1);
        }
        self.show(world, seconds);
    }

    /// Brings the actor and the view up to date.
    pub fn show(&mut self, world: &mut World, seconds: f64) {
        let (carried, eyes) =
            (std::mem::take(&mut self.body.carried), self.feet() + DVec3::Y * (EYE_HEIGHT - self.crouch));
        // The camera gives way at once, and comes back gently.
        let room = if self.is_third_person { self.room_behind(world, eyes) } else { 0.0 };
        let boom = room.min(self.views[1].1 + (room - self.views[1].1).max(1.0) * 6.0 * seconds);
        self.views = [(self.views[1].0 + carried, self.views[1].1), (eyes, boom)];
        let Some(actor) = world.actor_mut(self.actor) else { return };
        actor.pose = Pose { rotation: facing(self.yaw, 0.0), ..Pose::at(self.feet()) };
        if carried != DVec3::ZERO {
            actor.jump_to(actor.pose);
        }
        let (back, look) = (actor.pose.rotation.inverse(), facing(0.0, self.pitch));
        actor
            .set_relative(self.eyes, Pose { rotation: look, ..Pose::at(DVec3::Y * EYE_HEIGHT + look * BEHIND * boom) });
        // Models face -Z.
        actor.set_relative(
            self.figure,
            Pose { rotation: back * self.heading * DQuat::from_rotation_y(PI), ..Pose::IDENTITY },
        );
        actor.set_hidden(self.figure, boom < SHORTEST_BOOM);
    }

    fn room_behind(&self, world: &World, eyes: DVec3) -> f64 {
        const CLEARANCE: f64 = 0.3;
        let back = facing(self.yaw, self.pitch) * BEHIND;
        let solid =
            Obstacles::within(world, Bounds::around([eyes, eyes + back * (BOOM + CLEARANCE)]))
                .cast(eyes, back, |_| true);
        let is_buried = |distance: &f64| {
            world
                .ground_height(eyes + back * *distance)
                .is_some_and(|ground| ground + 0.15 > eyes.y + back.y * distance)
        };
        let ground = (1..=((BOOM + CLEARANCE) * 10.0) as u32).map(|step| f64::from(step) * 0.1).find(is_buried);
        solid.into_iter().chain(ground).fold(BOOM, |room, distance| room.min(distance - CLEARANCE)).max(0.0)
    }

    /// So far, from 0 to 1, from the step before the last to the last.
    pub fn camera(&self, blend: f64) -> Camera {
        let ([from, to], rotation) = (self.views, facing(self.yaw, self.pitch));
        Camera::new(from.0.lerp(to.0, blend) + rotation * BEHIND * (from.1 + (to.1 - from.1) * blend), rotation)
    }

    /// While flying, keeps the body on the ground below, as far as there is any.
    pub fn follow_flight(&mut self, below: impl FnOnce(DVec2) -> Option<Walker>) {
        if let Some(walker) = self.flight.and_then(|feet| below(feet.xz())) {
            self.body = Body { carried: self.body.carried, ..Body::on(walker) };
        }
    }

    pub fn land(&mut self) {
        let Some(feet) = self.flight else { return };
        let mut body = self.body.clone();
        if body.feet().xz().distance(feet.xz()) < 0.01 && feet.y > body.height {
            (body.height, body.rising) = (feet.y, Some(0.0));
        }
        self.arrive(body, None);
    }
}

static FIGURE: LazyLock<Option<Arc<Model>>> = LazyLock::new(|| {
    let model = model_from_bytes(include_bytes!("../../../../assets/stock/Models/figure.glb"), &|_| {
        Err("it has no other files".to_owned())
    });
    model.inspect_err(|cause| log::error!("the built-in figure: {cause}")).ok().map(Arc::new)
});
