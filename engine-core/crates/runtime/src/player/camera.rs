//! Where the player's camera is: in their eyes, or on a boom behind them that gives way to what is solid.

use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_level::scene::Camera;
use glam::{DQuat, DVec3};

use crate::physics::Solids;
use crate::world::World;

/// How far behind the eyes a third-person camera is, with nothing in its way.
const BOOM_LENGTH: f64 = 5.5;
/// The direction from the eyes to that camera, which looks over the figure's head.
pub const BOOM_DIRECTION: DVec3 = DVec3::new(0.0, 0.14, -0.99);
/// How far that camera keeps from what is behind it.
const CLEARANCE: f64 = 0.3;

#[derive(Clone, Copy)]
struct State {
    eyes: DVec3,
    boom_length: f64,
}

/// The camera at the last two steps, between which frames are drawn.
pub struct PlayerCamera {
    previous: State,
    current: State,
}

impl PlayerCamera {
    pub fn new(eyes: DVec3) -> Self {
        let state = State { eyes, boom_length: 0.0 };
        Self { previous: state, current: state }
    }

    pub fn boom_length(&self) -> f64 {
        self.current.boom_length
    }

    /// Takes a step. The boom shortens to `room` at once, and comes back gently. It is not drawn on the way that the
    /// player was teleported.
    pub fn step(&mut self, eyes: DVec3, room: f64, teleported_by: DVec3, seconds: f64) {
        let before = self.current.boom_length;
        let boom_length = room.min(before + (room - before).max(1.0) * 6.0 * seconds);
        self.previous = State { eyes: self.current.eyes + teleported_by, boom_length: before };
        self.current = State { eyes, boom_length };
    }

    /// The camera at a point, from 0 to 1, between the step before the last and the last.
    pub fn at(&self, blend: f64, rotation: DQuat) -> Camera {
        let Self { previous, current } = self;
        let boom_length = previous.boom_length + (current.boom_length - previous.boom_length) * blend;
        Camera::new(previous.eyes.lerp(current.eyes, blend) + rotation * BOOM_DIRECTION * boom_length, rotation)
    }
}

/// How long the boom can be, behind eyes that look some way, without putting the camera in an object or the ground.
pub fn room_for_boom(world: &World, eyes: DVec3, rotation: DQuat) -> f64 {
    let back = rotation * BOOM_DIRECTION;
    let obstacles = world.within(Bounds::around([eyes, eyes + back * (BOOM_LENGTH + CLEARANCE)]));
    let to_object = obstacles.cast(eyes, back, |_| true);

    // In a cave the ground is overhead, and in a hole it may be either.
    let is_under_ground = world.ground_height(eyes).is_none_or(|ground| ground > eyes.y);
    let is_buried = |distance: &f64| {
        let point = eyes + back * *distance;
        let depth = world.ground_height(point).map(|ground| ground - point.y);
        depth.is_some_and(|depth| depth > -0.15 && (!is_under_ground || depth < 0.5))
    };
    let samples = ((BOOM_LENGTH + CLEARANCE) * 10.0) as u32;
    let to_ground = (1..=samples).map(|sample| f64::from(sample) * 0.1).find(is_buried);

    let mut room = BOOM_LENGTH;
    for distance in [to_object, to_ground].into_iter().flatten() {
        room = room.min(distance - CLEARANCE);
    }
    room.max(0.0)
}
