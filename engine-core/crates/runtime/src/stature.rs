//! The size of the player's body, and what it can do. The physics and the navmesh both go by these.

pub const BODY_HEIGHT: f64 = 1.8;
pub const BODY_RADIUS: f64 = 0.3;
/// The height from which the player reaches for things.
pub const CHEST_HEIGHT: f64 = 1.2;
pub const FEET_WIDTH: f64 = 0.3;
/// The highest step that legs take from the ground.
pub const STEP_HEIGHT: f64 = 0.5;
pub const STEP_HEIGHT_IN_THE_AIR: f64 = 0.15;
/// How high a jump goes with the usual gait.
pub const JUMP_HEIGHT: f64 = 1.2;

/// The acceleration of a fall, in units a second squared.
const GRAVITY: f64 = 22.0;
/// The cosine of the steepest slope that can be climbed, 50°.
pub const CLIMBABLE: f64 = 0.643;
/// How far under the feet an object still counts as what they are over.
pub const MAX_FLOOR_DEPTH: f64 = 4.0;
/// How far under the surface a swimmer's feet are, which leaves the head above it.
pub const SWIMMING_DEPTH: f64 = 1.3;
/// The share of its speed that a swimmer has. A wader has more, the shallower the water is.
pub const SWIMMING_PACE: f64 = 0.55;

/// How fast one must leave the ground to jump so high.
pub fn takeoff_speed(jump_height: f64) -> f64 {
    (2.0 * GRAVITY * jump_height).sqrt()
}

/// Lets one who is in the air slow down or fall for some seconds, and gives how far they have risen meanwhile.
pub fn free_fall(upward_speed: &mut f64, seconds: f64) -> f64 {
    let rise = (*upward_speed - GRAVITY * seconds / 2.0) * seconds;
    *upward_speed -= GRAVITY * seconds;
    rise
}
