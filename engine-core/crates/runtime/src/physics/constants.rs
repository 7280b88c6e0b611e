//! The size of the player's body, and what it can do.

pub const BODY_HEIGHT: f64 = 1.8;
pub const BODY_RADIUS: f64 = 0.3;
/// The acceleration of a fall, in units a second squared.
pub const GRAVITY: f64 = 22.0;
/// The cosine of the steepest slope that can be climbed, 50°.
pub const CLIMBABLE: f64 = 0.643;
