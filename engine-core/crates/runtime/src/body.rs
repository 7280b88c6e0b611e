//! The player's body: a capsule that floats over its legs, on a walker that keeps to the map's zones and limits.
//!
//! It moves in strides much shorter than its radius, and is pushed out of whatever each one ends in. So it slides
//! along things, and cannot pass through them at any speed.

use engine_base::space::Bounds;
use engine_level::Level;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::World;
use super::obstacles::Obstacles;
use super::walker::Walker;

pub const HEIGHT: f64 = 1.8;
pub const RADIUS: f64 = 0.3;
pub const GRAVITY: f64 = 22.0;
/// The cosines of the steepest slope that can be climbed, 50°, and of the gentlest that is slid down.
pub const CLIMBABLE: f64 = 0.643;
const SLIPPERY: f64 = 0.574;
const SLIDING_SPEED: f64 = 5.0;
/// The highest step that legs take from the ground, and in the air.
const STEP: f64 = 0.5;
const STEP_IN_THE_AIR: f64 = 0.15;
const FEET: f64 = 0.3;
const STRIDE: f64 = 0.1;
const FASTEST_FALL: f64 = 60.0;
/// How far under the feet an object still counts as what they are over.
const DEPTH_SEEN: f64 = 4.0;

#[derive(Clone)]
pub struct Body {
    /// On the ground under the feet.
    pub walker: Walker,
    /// Of the feet, in the world.
    pub height: f64,
    /// Units a second upwards, while in the air.
    pub rising: Option<f64>,
    /// How far links have moved it to zones that lie elsewhere, since this was last taken.
    pub carried: DVec3,
}

impl Body {
    pub fn on(walker: Walker) -> Self {
        Self { height: walker.position().y, walker, rising: None, carried: DVec3::ZERO }
    }

    pub fn feet(&self) -> DVec3 {
        self.walker.position().with_y(self.height)
    }

    /// Whether it has nothing solid in it or over it.
    pub fn is_in_the_open(&self, world: &World) -> bool {
        let obstacles = Obstacles::within(world, self.area(0.1, [0.0, 50.0]));
        self.way_out(&obstacles).is_none()
            && obstacles.cast(self.feet() + DVec3::Y * STEP, DVec3::Y, |_| true).is_none()
    }

    /// `velocity` is what its legs want, and `jump` is how fast it leaves the ground.
    pub fn advance(&mut self, level: &Level, world: &World, (velocity, jump): (DVec2, Option<f64>), seconds: f64) {
        let downhill = self
            .walker
            .up()
            .filter(|up| up.y < SLIPPERY && self.is_on_the_ground())
            .map(|up| up.xz().normalize_or_zero());
        if self.rising.is_none() && downhill.is_none() {
            self.rising = jump;
        }
        let by = (velocity + downhill.unwrap_or_default() * SLIDING_SPEED) * seconds;
        let rise = self.rising.map_or(0.0, |speed| (speed - GRAVITY * seconds / 2.0) * seconds);
        self.rising = self.rising.map(|speed| (speed - GRAVITY * seconds).max(-FASTEST_FALL));
        let strides = (by.length().max(rise.abs()) / STRIDE).ceil().clamp(1.0, 1e4);
        // A few units at a time, since a link may lead anywhere.
        let (mut obstacles, mut gathered_at) = (None, self.feet());
        for _ in 0..strides as u32 {
            obstacles.take_if(|_| gathered_at.distance(self.feet()) > 1.0);
            let obstacles = obstacles.get_or_insert_with(|| {
                gathered_at = self.feet();
                Obstacles::within(world, self.area(1.5, [-DEPTH_SEEN, 1.5]))
            });
            self.stride(level, obstacles, by / strides);
            self.fall(obstacles, rise / strides);
        }
    }

    fn stride(&mut self, level: &Level, obstacles: &Obstacles, by: DVec2) {
        const ROUNDS: usize = 4;
        const TOUCHING: f64 = 0.02;
        let before = self.clone();
        self.shift(level, obstacles, by);
        for _ in 0..ROUNDS {
            let Some(way) = self.way_out(obstacles).filter(|way| way.length() > 1e-4) else { return };
            let (upwards, sideways) = (way.y / way.length(), way.xz().length() / way.length());
            if upwards.abs() > CLIMBABLE && (upwards > 0.0 || self.rising.is_some()) {
                // It has come down on something too narrow for its feet, or has hit its head.
                self.height += way.y;
                self.rising = self.rising.map(|speed| if upwards > 0.0 { speed.max(0.0) } else { speed.min(0.0) });
            }
            self.shift(level, obstacles, (way.xz() / sideways.powi(2).max(0.25)).clamp_length_max(RADIUS / 2.0));
        }
        // Squeezed, as between a wall and a limit. One who was stuck already may work their way out.
        let depth = |body: &Self| body.way_out(obstacles).map_or(0.0, DVec3::length);
        if depth(self) > TOUCHING && depth(&before) <= TOUCHING {
            *self = before;
        }
    }

    /// Moves along the ground, as far as its limits and slopes allow.
    fn shift(&mut self, level: &Level, obstacles: &Obstacles, by: DVec2) {
        // Limits are the ground's, so a bridge can lead over them.
        let is_blocked = |walker: &Walker| {
            walker.is_on_blocked_ground()
                && self.floor_over(walker, obstacles).is_none_or(|floor| floor < walker.position().y)
        };
        let walked = |by: DVec2| {
            let mut walker = self.walker.clone();
            let carried = walker.walk(level, by, &is_blocked);
            let rise = walker.position().y - carried.y - self.height;
            let wall =
                walker.up().filter(|up| up.y < CLIMBABLE && rise > 0.0).map(|up| (up.xz().normalize_or_zero(), rise));
            (walker, carried, wall)
        };
        let (mut walker, mut carried, wall) = walked(by);
        if let Some((downhill, _)) = wall {
            let still_wall;
            let along = by - downhill * by.dot(downhill).min(0.0);
            (walker, carried, still_wall) = walked(along);
            if still_wall.is_some_and(|(_, rise)| rise > along.length() / 2.0) {
                return;
            }
        }
        (self.walker, self.height, self.carried) = (walker, self.height + carried.y, self.carried + carried);
    }

    fn fall(&mut self, obstacles: &Obstacles, rise: f64) {
        let floor = self.floor_over(&self.walker, obstacles).into_iter().fold(self.walker.position().y, f64::max);
        match self.rising {
            None if self.height - floor <= STEP => self.height = floor,
            None => self.rising = Some(0.0),
            Some(speed) if self.height + rise <= floor => {
                (self.height, self.rising) = (floor, Some(speed).filter(|_| rise > 0.0))
            }
            Some(_) => self.height += rise,
        }
    }

    fn floor_over(&self, walker: &Walker, obstacles: &Obstacles) -> Option<f64> {
        obstacles.floor_under(walker.position().with_y(self.height + self.step()), FEET, CLIMBABLE)
    }

    fn way_out(&self, obstacles: &Obstacles) -> Option<DVec3> {
        obstacles.way_out([self.step() + RADIUS, HEIGHT - RADIUS].map(|height| self.feet() + DVec3::Y * height), RADIUS)
    }

    fn step(&self) -> f64 {
        if self.rising.is_some() { STEP_IN_THE_AIR } else { STEP }
    }

    fn is_on_the_ground(&self) -> bool {
        self.rising.is_none() && self.height - self.walker.position().y < 1e-6
    }

    /// Around it, by a margin to the sides, and from so far above its feet to so far above its head.
    fn area(&self, margin: f64, [below, above]: [f64; 2]) -> Bounds {
        let side = DVec3::new(RADIUS + margin, 0.0, RADIUS + margin);
        Bounds { min: self.feet() - side + DVec3::Y * below, max: self.feet() + side + DVec3::Y * (HEIGHT + above) }
    }
}
