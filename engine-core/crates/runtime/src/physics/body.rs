//! The player's body: a capsule that floats over its legs, on a walker that keeps to the map's zones and limits.
//!
//! It moves in strides much shorter than its radius, and is pushed out of whatever each one ends in. So it slides
//! along things, and cannot pass through them at any speed.
//!
//! The ground holds it up except in a hole. From there a floor can lead on under the ground, which is then a ceiling.
//! Water slows it, and holds it up where that is too deep to stand in.

use engine_base::space::Bounds;
use engine_level::Level;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::obstacles::{Obstacles, Solids};
use super::walker::Walker;
use super::waters::Waters;
use crate::stature::{
    BODY_HEIGHT, BODY_RADIUS, CLIMBABLE, MAX_FLOOR_DEPTH, STEP_HEIGHT, STEP_HEIGHT_IN_THE_AIR, SWIMMING_DEPTH,
    SWIMMING_PACE, free_fall,
};

/// The cosine of the gentlest slope that is slid down.
const SLIPPERY: f64 = 0.574;
const SLIDING_SPEED: f64 = 5.0;
const STRIDE: f64 = 0.1;
const MAX_FALLING_SPEED: f64 = 60.0;
/// A fall through a hole that is longer than this has no end.
const LONGEST_FALL: f64 = 120.0;
/// How far back from the rim of a hole one is put who has fallen through it.
const FOOTING_DISTANCE: f64 = 1.0;

#[derive(Clone)]
pub struct Body {
    /// The point of the ground under the feet.
    pub walker: Walker,
    /// The height of the feet in the world.
    pub height: f64,
    /// Units a second upwards while it is in the air, and `None` while it stands.
    pub vertical_speed: Option<f64>,
    /// How far it has been moved at once, as by links to zones that lie elsewhere, since this was last taken.
    pub teleported_by: DVec3,
    /// Whether it has gone under the ground by way of a hole.
    pub is_underground: bool,
    /// Where it last stood on the ground, clear of any hole. It comes back there from a fall that does not end.
    last_footing: Walker,
    /// The height that it last stood at.
    fell_from: f64,
    waters: Waters,
    /// The height of the water's surface where it is.
    water_level: Option<f64>,
}

/// Where a move along the ground would end.
struct TrialMove {
    walker: Walker,
    teleported_by: DVec3,
    /// How far the ground there is above the feet.
    rise: f64,
    /// The direction downhill, if the move went up a slope that is too steep to climb.
    wall: Option<DVec2>,
}

impl Body {
    /// A body that stands on the ground.
    pub fn on(walker: Walker) -> Self {
        let height = walker.position().y;
        Self {
            height,
            last_footing: walker.clone(),
            walker,
            vertical_speed: None,
            teleported_by: DVec3::ZERO,
            is_underground: false,
            fell_from: height,
            waters: Waters::default(),
            water_level: None,
        }
    }

    /// A body at a height over or under a point of the ground. Only one that may be `is_underground` stays below it.
    pub fn at_height(walker: Walker, height: f64, is_underground: bool) -> Self {
        let depth = walker.position().y - height;
        let is_underground = is_underground && depth > STEP_HEIGHT && !walker.is_over_hole();
        let height = if is_underground || walker.is_over_hole() { height } else { height.max(walker.position().y) };
        Self { height, is_underground, fell_from: height, ..Self::on(walker) }
    }

    /// Puts it exactly where another copy of it is known to be.
    pub fn put(&mut self, walker: Walker, height: f64, vertical_speed: Option<f64>, is_underground: bool) {
        self.walker = walker;
        self.height = height;
        self.fell_from = height;
        self.vertical_speed = vertical_speed;
        self.is_underground = is_underground;
    }

    /// Whether there is no ground beneath it, so that only objects can hold it up.
    pub fn is_off_the_land(&self) -> bool {
        self.is_underground || self.walker.is_over_hole()
    }

    pub fn feet(&self) -> DVec3 {
        self.walker.position().with_y(self.height)
    }

    pub fn is_in_the_air(&self) -> bool {
        self.vertical_speed.is_some()
    }

    /// Whether it has nothing solid in it or over it.
    pub fn is_in_the_open(&self, solids: &impl Solids) -> bool {
        let obstacles = solids.within(self.surroundings(0.1, 0.0, 50.0));
        self.penetration(&obstacles).is_none()
            && obstacles.cast(self.feet() + DVec3::Y * STEP_HEIGHT, DVec3::Y, |_| true).is_none()
    }

    /// Moves for some time. `velocity` is what its legs want, and `jump_speed` is how fast it is to leave the ground.
    pub fn advance(
        &mut self,
        level: &Level,
        solids: &impl Solids,
        velocity: DVec2,
        jump_speed: Option<f64>,
        seconds: f64,
    ) {
        self.waters.follow(level, self.walker.zone());
        self.water_level = if self.is_underground { None } else { self.waters.height_at(self.feet().xz()) };
        let immersion = self.water_level.map_or(0.0, |level| ((level - self.height) / SWIMMING_DEPTH).clamp(0.0, 1.0));
        let velocity = velocity * (1.0 - immersion * (1.0 - SWIMMING_PACE));
        let sliding = self.sliding_direction();
        if !self.is_in_the_air() && sliding.is_none() {
            self.vertical_speed = jump_speed;
        }
        let by = (velocity + sliding.unwrap_or_default() * SLIDING_SPEED) * seconds;
        let mut rise = 0.0;
        if let Some(speed) = &mut self.vertical_speed {
            rise = free_fall(speed, seconds);
            *speed = speed.max(-MAX_FALLING_SPEED);
        }

        let strides = (by.length().max(rise.abs()) / STRIDE).ceil().clamp(1.0, 1e4);
        // Obstacles are gathered a few units at a time, since a link may lead anywhere.
        let gather = |body: &Self| solids.within(body.surroundings(1.5, MAX_FLOOR_DEPTH, 1.5));
        let mut gathered_at = self.feet();
        let mut obstacles = gather(self);
        for _ in 0..strides as u32 {
            if gathered_at.distance(self.feet()) > 1.0 {
                gathered_at = self.feet();
                obstacles = gather(self);
            }
            self.stride(level, &obstacles, by / strides);
            self.move_vertically(&obstacles, rise / strides);
        }
        self.note_footing();
    }

    /// Moves along with a platform, as far as walls allow.
    pub fn carry(&mut self, level: &Level, solids: &impl Solids, by: DVec3) {
        self.height += by.y;
        let obstacles = solids.within(self.surroundings(1.5, MAX_FLOOR_DEPTH, 1.5));
        let strides = (by.xz().length() / STRIDE).ceil().min(1e4);
        for _ in 0..strides as u32 {
            self.stride(level, &obstacles, by.xz() / strides);
        }
        // A lift may take it up out of a cave, by way of a hole or not.
        self.is_underground &= self.walker.position().y - self.height > STEP_HEIGHT;
    }

    /// Remembers where it stands, or puts it back there if it has fallen out of the world.
    fn note_footing(&mut self) {
        if !self.is_in_the_air() {
            self.fell_from = self.height;
        }
        if self.is_on_the_ground() && !self.walker.has_hole_within(FOOTING_DISTANCE) {
            self.last_footing = self.walker.clone();
        } else if self.is_off_the_land() && self.fell_from - self.height > LONGEST_FALL {
            let teleported_by = self.teleported_by + self.last_footing.position() - self.feet();
            *self = Self { teleported_by, ..Self::on(self.last_footing.clone()) };
        }
    }

    /// The direction downhill, if it stands on ground that is too steep to hold it.
    fn sliding_direction(&self) -> Option<DVec2> {
        let normal = self.walker.ground_normal()?;
        if normal.y < SLIPPERY && self.is_on_the_ground() { Some(normal.xz().normalize_or_zero()) } else { None }
    }

    /// Takes one stride, and is pushed out of whatever that ends in.
    fn stride(&mut self, level: &Level, obstacles: &Obstacles, by: DVec2) {
        const MAX_PUSHES: usize = 4;
        const MAX_PENETRATION: f64 = 0.02;
        let before = self.clone();
        self.move_along_ground(level, obstacles, by);
        for _ in 0..MAX_PUSHES {
            let Some(push) = self.penetration(obstacles).filter(|push| push.length() > 1e-4) else { return };
            let upwards = push.y / push.length();
            let sideways = push.xz().length() / push.length();
            if upwards.abs() > CLIMBABLE && (upwards > 0.0 || self.is_in_the_air()) {
                // It has come down on something too narrow for its feet, or has hit its head.
                self.height += push.y;
                if let Some(speed) = &mut self.vertical_speed {
                    *speed = if upwards > 0.0 { speed.max(0.0) } else { speed.min(0.0) };
                }
            }
            let aside = (push.xz() / sideways.powi(2).max(0.25)).clamp_length_max(BODY_RADIUS / 2.0);
            self.move_along_ground(level, obstacles, aside);
        }
        // It is squeezed, as between a wall and a limit. One who was stuck already may work their way out.
        let depth = |body: &Self| body.penetration(obstacles).map_or(0.0, DVec3::length);
        if depth(self) > MAX_PENETRATION && depth(&before) <= MAX_PENETRATION {
            *self = before;
        }
    }

    /// Moves as far as the ground's limits and slopes allow, sliding along a slope that is too steep.
    fn move_along_ground(&mut self, level: &Level, obstacles: &Obstacles, by: DVec2) {
        let mut trial = self.try_move(level, obstacles, by);
        if let Some(downhill) = trial.wall {
            let along_wall = by - downhill * by.dot(downhill).min(0.0);
            trial = self.try_move(level, obstacles, along_wall);
            if trial.wall.is_some() && trial.rise > along_wall.length() / 2.0 {
                return;
            }
        }
        let was_off_the_land = self.is_off_the_land();
        self.walker = trial.walker;
        self.is_underground = was_off_the_land && trial.rise > STEP_HEIGHT && !self.walker.is_over_hole();
        self.height += trial.teleported_by.y;
        self.teleported_by += trial.teleported_by;
    }

    fn try_move(&self, level: &Level, obstacles: &Obstacles, by: DVec2) -> TrialMove {
        let is_off_the_land = self.is_off_the_land();
        let is_blocked = |walker: &Walker| {
            let headroom = walker.position().y - self.height;
            if walker.is_over_hole() {
                false
            } else if is_off_the_land && headroom > STEP_HEIGHT {
                // The side of a hole is a wall, unless a floor leads on under the ground.
                headroom < BODY_HEIGHT || (!self.is_underground && self.floor_over(walker, obstacles).is_none())
            } else {
                // Limits are the ground's, so a bridge can lead over them.
                walker.is_on_blocked_ground()
                    && self.floor_over(walker, obstacles).is_none_or(|floor| floor < walker.position().y)
            }
        };
        let mut walker = self.walker.clone();
        let teleported_by = walker.walk(level, by, &is_blocked);
        let rise = walker.position().y - teleported_by.y - self.height;
        let is_climbing = rise > 0.0 && !is_off_the_land && !walker.is_over_hole();
        let too_steep = walker.ground_normal().filter(|normal| is_climbing && normal.y < CLIMBABLE);
        let wall = too_steep.map(|normal| normal.xz().normalize_or_zero());
        TrialMove { walker, teleported_by, rise, wall }
    }

    /// Follows the floor, steps off it, flies on or lands.
    fn move_vertically(&mut self, obstacles: &Obstacles, rise: f64) {
        let surface = self.walker.position().y;
        if self.is_underground && rise > 0.0 && self.height + rise + BODY_HEIGHT > surface {
            self.vertical_speed = Some(0.0);
            return;
        }
        let ground = if self.is_off_the_land() { f64::NEG_INFINITY } else { surface };
        let floor = self.floor_over(&self.walker, obstacles).map_or(ground, |object| ground.max(object));
        let floor = self.water_level.map_or(floor, |level| floor.max(level - SWIMMING_DEPTH));
        match self.vertical_speed {
            None if self.height - floor <= STEP_HEIGHT => self.height = floor,
            None => self.vertical_speed = Some(0.0),
            Some(speed) if self.height + rise <= floor => {
                self.height = floor;
                // A jump goes on over a floor that rises faster than it does.
                self.vertical_speed = if rise > 0.0 { Some(speed) } else { None };
            }
            Some(_) => self.height += rise,
        }
    }

    /// The height of the highest object that it could step onto, at a walker's X and Z.
    fn floor_over(&self, walker: &Walker, obstacles: &Obstacles) -> Option<f64> {
        obstacles.floor_under(walker.position().with_y(self.height + self.step_height()))
    }

    /// The shortest way out of what its capsule is deepest in.
    fn penetration(&self, obstacles: &Obstacles) -> Option<DVec3> {
        let low = self.feet() + DVec3::Y * (self.step_height() + BODY_RADIUS);
        let high = self.feet() + DVec3::Y * (BODY_HEIGHT - BODY_RADIUS);
        obstacles.penetration(low, high, BODY_RADIUS)
    }

    fn step_height(&self) -> f64 {
        if self.is_in_the_air() { STEP_HEIGHT_IN_THE_AIR } else { STEP_HEIGHT }
    }

    /// Whether it stands on the ground itself, and not on an object.
    fn is_on_the_ground(&self) -> bool {
        !self.is_in_the_air() && !self.is_off_the_land() && self.height - self.walker.position().y < 1e-6
    }

    /// The box around it, with margins to the sides, below its feet and above its head.
    fn surroundings(&self, sideways: f64, below: f64, above: f64) -> Bounds {
        let side = DVec3::new(BODY_RADIUS + sideways, 0.0, BODY_RADIUS + sideways);
        Bounds {
            min: self.feet() - side - DVec3::Y * below,
            max: self.feet() + side + DVec3::Y * (BODY_HEIGHT + above),
        }
    }
}
